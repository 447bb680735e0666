"""Errors that are meant for the user: one line that names the cause and, where it can, the fix."""

from collections.abc import Iterator
from contextlib import contextmanager


class CompanionError(Exception):
    """The root. The command line prints the message and exits with `exit_code`."""

    exit_code = 2


class InputError(CompanionError):
    """A file, an option or a setting cannot be used."""


class StorageError(CompanionError):
    """Stored games cannot be read or written."""


@contextmanager
def writing(path: object) -> Iterator[None]:
    """A failure in this block is put down to the file that the user named."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
