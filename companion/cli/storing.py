"""What `import` shares with the `--store` of `replay` and `tally`."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from PIL import ExifTags, Image

from companion.cli.output import say, say_error
from companion.journal.importing import held_game
from companion.journal.journal import Journal
from companion.presenter.merges import merge_sentences
from companion.presenter.terminal.game import breach_sentence
from companion.presenter.words import Words
from companion.records.files import Document
from companion.records.scoring import score
from companion.records.writing import Fields
from hardware.files import PICTURE_SUFFIXES

TELLING_BYTES = 1_000_000  # of a file


def store(documents: Sequence[Document], data_dir: Path, tell: Callable[[str], None] = say) -> bool:
    """False if one breaks the rules, and so is left out. After bad input, none is stored."""
    games = []
    for document in documents:
        if (scored := score(document)).breach:
            say_error(f"{document.place} is left out. {breach_sentence(scored, scored.breach)}")
        else:
            games.append(held_game(scored, document.fields, document.place))
    with Journal(data_dir) as journal:
        for line in merge_sentences(Words(), journal.merge(games, imported=True).report) if games else ():
            tell(line)
    return len(games) == len(documents)


def store_recorded(records: Sequence[Fields], files: Sequence[Path], data_dir: Path) -> None:
    """The earliest file dates the games and tells them apart, so that a second run mends the first one's."""
    started, first = min((_taken(file), file) for file in files)
    with first.open("rb") as file:
        source = sha256(file.read(TELLING_BYTES)).hexdigest()[:32]
    own = ({"uid": f"{source}-{number}", "started": started.isoformat()} for number in range(len(records)))
    documents = [Document(str(first), json.loads(json.dumps(a | b))) for a, b in zip(records, own, strict=True)]
    store(documents, data_dir, say_error)


def _taken(file: Path) -> datetime:
    """As the camera noted it, or else when the file was last changed."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if file.suffix.lower() in PICTURE_SUFFIXES:
            with Image.open(file) as picture:
                noted = picture.getexif().get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal]
            return datetime.strptime(noted, "%Y:%m:%d %H:%M:%S").astimezone()
        from hardware.videos import filmed

        return filmed(file)
    return datetime.fromtimestamp(int(file.stat().st_mtime)).astimezone()
