"""A game followed at its own pace while many pages are open. The pages are read by a process of their own.

Run as `python -m companion.bench.phones URL COUNT`, this is that process.
"""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from companion.history import Event
    from companion.loop.status import Status

PAGES = 20
FILM_SECONDS = 70


def follow(film: Path, pages: int) -> dict[str, float]:
    """Times are in seconds. Those of frames are the whole process's, so they count the server's work too."""
    from companion.history import Moved
    from companion.loop.referee import Referee
    from companion.loop.status import Camera
    from companion.loop.vision_step import VisionStep
    from companion.phones.service import PhoneService
    from companion.presenter.context import GamePlan
    from companion.presenter.reasons import turn_sentence
    from companion.presenter.words import Words
    from companion.settings import Settings
    from hardware.recordings import open_recording

    referee = Referee(settings=Settings(phones=bool(pages), phones_address="127.0.0.1:0"), camera=Camera.RUNNING)
    announced: list[tuple[float, set[str]]] = []  # when, and the sentence in each language
    still, moves = [], []

    def listen(before: "Status", after: "Status", events: Sequence["Event"]) -> None:
        history = after.history
        if history and any(isinstance(event, Moved) for event in events) and history.rounds[-1].scores is None:
            words = (Words(language, history.game.name, history.given_names, True) for language in ("en", "fa"))
            turn = history.turns[-1]
            texts = {w.name(turn.move.player) if turn.move and turn.reasons else turn_sentence(w, turn) for w in words}
            announced.append((time.monotonic(), texts))

    referee.listeners.append(listen)
    with ExitStack() as stack:
        stack.enter_context(PhoneService(referee, GamePlan(), needed=bool(pages)))
        readers = None
        if links := referee.status.links:
            command = [sys.executable, "-m", __name__, links.url, str(pages)]
            readers = subprocess.Popen(command, stdout=subprocess.PIPE)
            assert readers.stdout and readers.stdout.readline()
        step, began = VisionStep(referee), time.monotonic()
        for frame in open_recording(film):
            if frame.time > FILM_SECONDS:
                break
            time.sleep(max(0.0, began + frame.time - time.monotonic()) if pages else 0.0)
            before, count, start = referee.status.reading, len(announced), time.process_time()
            step.see(frame)
            if len(announced) > count:
                moves.append(time.process_time() - start)
            elif before and before.still and referee.status.reading is before:
                still.append(time.process_time() - start)
        time.sleep(1.0 if pages else 0.0)
    figures = {"still": mean(still), "move": max(moves), "moves": len(announced)}
    if readers:
        shown = json.loads(readers.communicate()[0])
        figures["delay"] = max(
            next((at - when for at, text in page if at >= when and text in sentences), float("inf"))
            for when, sentences in announced
            for page in shown
        )
    return figures


async def _read(url: str, number: int, connected: asyncio.Barrier) -> list[tuple[float, str]]:
    """When each last move reached one page. One that scores at once has a view of its own, under its player's name."""
    parts, shown = urlsplit(url), []
    reader, writer = await asyncio.open_connection(parts.hostname, parts.port, limit=2**22)
    query = f"language={('en', 'fa')[number % 2]}&place={number // 2 % 4}"
    writer.write(f"GET {parts.path}views?{query} HTTP/1.0\r\n\r\n".encode())
    await reader.readuntil(b"\r\n\r\n")
    await connected.wait()
    async for line in reader:
        view = json.loads(line[6:]) if line.startswith(b"data: ") else {}
        if text := view.get("body", {}).get("headline" if view.get("kind") == "scored" else "last_move"):
            shown.append((time.monotonic(), text))
    return shown


async def _read_all(url: str, count: int) -> None:
    connected = asyncio.Barrier(count + 1)
    pages = asyncio.gather(*(_read(url, number, connected) for number in range(count)))
    await connected.wait()
    print("connected", flush=True)
    print(json.dumps(await pages))


if __name__ == "__main__":
    asyncio.run(_read_all(sys.argv[1], int(sys.argv[2])))
