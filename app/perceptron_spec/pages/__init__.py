"""Self-contained HTML pages: one for a student, one for the instructor."""

from .student import student_page

__all__ = ["student_page"]
