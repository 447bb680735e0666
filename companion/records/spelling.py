"""The ways in which people spell a record's keys and words."""

import re
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

AMERICAN = {"color": "colour", "center": "centre", "gray": "grey"}
FLOORS = ("broken", "broken-glass", "floor-line")
TYPO = 0.84  # how like a known key an unknown one must be, to be taken for a slip


@lru_cache(maxsize=1024)
def word(text: str) -> str:
    """The one spelling: `Light Gray` is `light-grey`."""
    text = re.sub(r"[\s_-]+", "-", normalize("NFKC", text).strip().lower())
    for theirs, ours in AMERICAN.items():
        text = text.replace(theirs, ours)
    return "floor" if text in FLOORS else text


def squashed(key: str) -> str:
    return word(key).replace("-", "")


def _word(value: object) -> object:
    return word(value) if isinstance(value, str) else value


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return int(value) if isinstance(value, str) and value.strip().isdecimal() and len(value) < 10 else value


def number_or(name: str) -> BeforeValidator:
    """A number, or this one word."""

    def check(value: object) -> object:
        if value is None:
            return None
        value = _word(_number(value))
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if value != name and not isinstance(value, int):
            raise ValueError(f'must be a number or "{name}"')
        return value

    return BeforeValidator(check)


Word = Annotated[str, BeforeValidator(_word)]
Number = Annotated[int, BeforeValidator(_number)]


class RecordPart(BaseModel):
    """A JSON object whose keys may be in any letter case. Keys of other programs are kept; slips are refused."""

    model_config = ConfigDict(extra="allow", allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError("must be a JSON object, in { and }")
        fields: dict[str, Any] = {}
        for key, value in given.items():
            name = _known_key(cls, key)
            if fields.setdefault(name, value) != value:
                raise ValueError(f'gives "{name}" twice')
        return {name: value for name, value in fields.items() if value is not None or name not in _never_null(cls)}


@cache
def _never_null(part: type[RecordPart]) -> frozenset[str]:
    """The keys for which null is the same as leaving them out."""
    return frozenset(field.alias or name for name, field in part.model_fields.items() if field.default is not None)


@cache
def _keys(part: type[RecordPart]) -> dict[str, str]:
    return {squashed(field.alias or name): field.alias or name for name, field in part.model_fields.items()}


@lru_cache(maxsize=1024)
def _known_key(part: type[RecordPart], key: str) -> str:
    known = _keys(part)
    if squashed(key) in known:
        return known[squashed(key)]
    for near in get_close_matches(squashed(key)[:40], known, 1, TYPO):
        raise ValueError(f'has an unknown key "{key[:40]}". Did you mean "{known[near]}"?')
    return key
