"""The one error that users cause."""


class UsageError(ValueError):
    """Wrong usage or unreadable input. The command prints it as one line and exits with status 2."""
