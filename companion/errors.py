"""Errors that are meant for the user: one line that names the cause and, where it can, the fix."""


class CompanionError(Exception):
    """The root. The command line prints the message and exits with `exit_code`."""

    exit_code = 2


class InputError(CompanionError):
    """A file, an option or a setting cannot be used."""


class StorageError(CompanionError):
    """Stored games cannot be read or written."""
