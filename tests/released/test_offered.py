"""Every command, flag, name and argument that release bc3a025 offered to programs is still there."""

import inspect
import json
import pkgutil
from enum import EnumType

import click
import pytest

from companion.cli import cli


@pytest.fixture(scope="module")
def offered(shared):
    """Each entry with the names of its arguments, in order."""
    return json.loads((shared / "released" / "bc3a025" / "offered.json").read_text(encoding="utf-8"))


def flags_of(command):
    found = cli.get_command(click.Context(cli), command)
    return {flag for option in found.params for flag in (*option.opts, *option.secondary_opts)} if found else ()


def breach(name, arguments):
    """How a dotted name falls short of its promise, if it does. Arguments may be added at the end, with defaults."""
    home, _, last = name.rpartition(".")
    try:
        owner = pkgutil.resolve_name(home)
    except (ImportError, AttributeError):
        return "is gone"
    if not hasattr(owner, last):
        fields = (field for kind in getattr(owner, "__mro__", ()) for field in inspect.get_annotations(kind))
        return None if last in fields else "is gone"
    thing = getattr(owner, last)
    if not arguments or isinstance(thing, EnumType):  # an enumeration's arguments are Python's own
        return None
    parameters = [each for each in inspect.signature(thing).parameters.values() if not each.name.startswith("_")]
    if [parameter.name for parameter in parameters[: len(arguments)]] != arguments:
        return f"now takes {[parameter.name for parameter in parameters]}"
    required = [new.name for new in parameters[len(arguments) :] if new.default is new.empty]
    return f"now needs {required}" if required else None


def test_every_flag_is_still_taken(offered):
    promised = [entry.split() for entry in offered if " " in entry]
    assert promised and [(command, flag) for _, command, flag in promised if flag not in flags_of(command)] == []


def test_every_name_still_takes_the_same_arguments(offered):
    breaches = {name: breach(name, arguments) for name, arguments in offered.items() if " " not in name}
    assert breaches and {name: how for name, how in breaches.items() if how} == {}


def test_a_broken_promise_would_be_noticed():
    assert breach("companion.rules.Tiling", ["player", "line", "column"]) is None
    assert breach("companion.rules.Tiling", ["line", "player", "column"]).startswith("now takes")
    assert breach("companion.rules.Tiling", ["player", "line"]) == "now needs ['column']"
    assert breach("companion.rules.Tiling.row", []) == breach("companion.nowhere.Tiling", []) == "is gone"
