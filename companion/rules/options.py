"""Checking house options against what a game declares."""

from collections.abc import Mapping, Sequence

from companion.rules.state import Option, OptionValue
from companion.rules.verdicts import SetupError

LARGEST = 99  # in a list of points


def checked_options(game: str, declared: Sequence[Option], given: Mapping[str, object]) -> dict[str, OptionValue]:
    """The options that differ from their defaults, spelled as the game spells them."""
    known = {option.key: option for option in declared}
    options = {}
    for key, value in given.items():
        if (option := known.get(key.lower())) is None:
            has = f"it has {', '.join(known)}" if known else "it has none"
            raise SetupError(f"{game} has no house option {key!r}: {has}")
        checked = _choice(option, value) if option.choices else _numbers(option, value)
        if checked != option.default:
            options[option.key] = checked
    return options


def _choice(option: Option, value: object) -> OptionValue:
    for choice in option.choices:
        if str(choice).lower() == str(value).lower():
            return choice
    choices = " or ".join(str(choice).lower() if isinstance(choice, bool) else str(choice) for choice in option.choices)
    raise SetupError(f"{option.key} must be {choices}, not {value!r:.40}")


def _numbers(option: Option, value: object) -> tuple[int, ...]:
    shortest, longest = option.lengths
    if not (
        isinstance(value, list | tuple)
        and shortest <= len(value) <= longest
        and all(type(number) is int and 0 <= number <= LARGEST for number in value)
    ):
        length = str(longest) if shortest == longest else f"{shortest} to {longest}"
        raise SetupError(f"{option.key} must be a list of {length} whole numbers from 0 to {LARGEST}")
    if option.rising and (value[0] != 0 or list(value) != sorted(value)):
        raise SetupError(f"{option.key} must start at 0 and never fall")
    return tuple(value)
