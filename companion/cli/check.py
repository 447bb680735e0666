"""`companion check`."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import click

from companion.cli.options import data_dir_option
from companion.cli.output import say
from companion.errors import InputError
from companion.presenter.terminal.lines import plain

if TYPE_CHECKING:
    from companion.cli.cases import Verdict

MOST_SHOWN = 8  # differences of one case


@click.command("check")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--save", is_flag=True, help="First save today's result for each recording that has no .json yet.")
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE", help="Write JUnit XML too.")
@click.option(
    "--overlays",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to save the first picture that differs. By default, a new temporary folder.",
)
@data_dir_option
def command(folder: Path, save: bool, junit: Path | None, overlays: Path | None, data_dir: Path) -> None:
    """Run each picture, video and folder of stills against the .json of its name."""
    from companion.cli.cases import cases_in
    from hardware.pictures import save_picture

    verdicts: dict[str, Verdict] = {}
    for case in cases_in(folder, data_dir):
        name = case.source.relative_to(folder).as_posix()
        if not (save or case.expected.exists()):
            continue
        verdict = verdicts[name] = case.check() if case.expected.exists() else case.save()
        say(f"{verdict.word:8}{name}  ({verdict.seconds:.1f} s)")
        for line in verdict.lines[:MOST_SHOWN] + ["and more"] * (len(verdict.lines) > MOST_SHOWN):
            say(f"        {line}")
        if verdict.overlay is not None:
            overlays = overlays or Path(tempfile.mkdtemp(prefix="azul-check-"))
            overlays.mkdir(parents=True, exist_ok=True)
            save_picture(path := overlays / f"{name.replace('/', '-')}.seen.png", verdict.overlay)
            say(f"        What was seen there: {path}")
            verdicts[name] = verdict._replace(overlay=None)
    if not verdicts:
        raise InputError(f"{folder} has no picture, video or folder of stills with a .json of its name. Try --save.")
    words = [verdict.word for verdict in verdicts.values()]
    say(", ".join(f"{words.count(word)} {word}" for word in dict.fromkeys(words)))
    if junit:
        _write_junit(junit, folder, verdicts)
    click.get_current_context().exit(1 if "differs" in words else 2 if "error" in words else 0)


def _write_junit(path: Path, folder: Path, verdicts: "dict[str, Verdict]") -> None:
    words, title = [verdict.word for verdict in verdicts.values()], plain(folder.resolve().name)
    counts = {"tests": len(words), "failures": words.count("differs"), "errors": words.count("error")}
    suite = ElementTree.Element("testsuite", {"name": title} | {key: str(count) for key, count in counts.items()})
    for name, verdict in verdicts.items():
        case = ElementTree.SubElement(
            suite, "testcase", classname=title, name=plain(name), time=f"{verdict.seconds:.2f}"
        )
        if lines := list(map(plain, verdict.lines)):
            kind = "error" if verdict.word == "error" else "failure"
            ElementTree.SubElement(case, kind, message=lines[0]).text = "\n".join(lines)
    ElementTree.ElementTree(suite).write(path, encoding="utf-8", xml_declaration=True)
