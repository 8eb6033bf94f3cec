"""Self-contained HTML pages: one for a student here, and one for the instructor in `overview`."""

from .student import Marking, student_page

__all__ = ["Marking", "student_page"]
