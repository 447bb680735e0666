"""A command that the match does not carry out."""

from companion.errors import InputError
from companion.rules import Violation


class Refused(InputError):
    """A command that cannot be carried out now. `violation` says why, where the rules are the reason."""

    def __init__(self, message: str, violation: Violation | None = None, code: str = "") -> None:
        super().__init__(message)
        self.violation, self.code = violation, code


def refuse(violation: Violation | None) -> None:
    if violation:
        raise Refused(f"The rules do not allow that: {violation.code.value}.", violation)
