"""What a check finds."""

from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"  # games can be played all the same
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    part: str
    health: Health
    message: str
    fix: str = ""

    @classmethod
    def fault(cls, part: str, error: object) -> "Finding":
        """From one of the product's errors, which give the cause in one sentence and then the fix."""
        cause, stop, fix = str(error).partition(". ")
        return cls(part, Health.FAULT, cause + stop.strip(), fix)
