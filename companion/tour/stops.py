"""A walk through each kind of screen, at a simulated table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from companion.games import part
from companion.history import Dealt, History, Keeping, Moved, Tiled, Undone
from companion.history.questions import Answer, Ask, Question
from companion.loop.commands import Command, Do
from companion.loop.gaps import Gap
from companion.loop.referee import Referee
from companion.loop.status import About, Camera, Notice, PhoneLinks, Status
from companion.loop.vision_step import VisionStep
from companion.match import Match
from companion.presenter.presenter import Presenter
from companion.rules import Code
from companion.settings import Settings
from companion.simulation import Cue, Simulation, Story
from companion.tour.afterwards import afterwards
from ui.commands import Tap
from ui.model import Picker, Prompt, Rows, Scores, View
from vision.arrays import Picture

NAMES = {"en": ("Inês", "Omid", "Ruth", "Tom"), "fa": ("سارا", "امید", "Ruth", "نیلوفر")}
SEED = 7
MOST_STILLS = 8
Stop = tuple[str, View]


class Still:
    """A desk that shows one status, and takes no commands."""

    def __init__(self, status: Status, picture: Picture | None = None) -> None:
        self.status, self._picture = status, picture

    def submit(self, command: Command) -> None:
        """A tour only looks."""

    def preview(self) -> Picture | None:
        return self._picture


def _look(status: Status, *taps: str, picture: Picture | None = None) -> View:
    """What these taps lead to. One that starts with "#" picks a row, a choice or a key by its place."""
    presenter = Presenter(Still(status, picture), lambda: status.made)
    for tap in taps:
        if tap.startswith("#"):
            body = presenter.view().body
            ids = [key.id for group in body.groups for key in group.keys] if isinstance(body, Picker) else []
            ids += [choice.id for choice in body.choices] if isinstance(body, Prompt) else []
            ids += [row.id for row in body.rows if row.id] if isinstance(body, Rows) else []
            if isinstance(body, Scores) and body.offer:
                ids += [cell.id for cell in body.offer.cells if cell.id]
            tap = ids[int(tap[1:]) % len(ids)]
        if tap in presenter.context.actions:
            presenter.handle(Tap(tap))
    return replace(presenter.view(), focus=None)


def _before_the_game(simulation: Simulation, settings: Settings, names: tuple[str, ...]) -> Iterator[Stop]:
    referee = Referee(settings=settings, camera=Camera.RUNNING)
    frame = next(simulation.frames(stills=True))
    VisionStep(referee).see(frame)
    status, picture = replace(referee.status, history=None), frame.picture()[::2, ::2]
    yield "aiming", _look(status, picture=picture)
    yield "corners", _look(status, "corners", picture=picture)
    if (view := _look(status, "teach", picture=picture)).kind == "teach":
        yield "teach-colours", view
    yield "new-game", _look(status, "new-game")
    yield "names", _look(replace(status, names=NAMES[settings.language]), "new-game", "name-0")
    yield "keyboard", _look(status, "new-game", "name-0", *(f"key-{letter}" for letter in names[1].lower()))
    if (view := _look(status, "new-game", "options")).kind == "options":
        yield "options", view


def _close_up(game: str, players: int, settings: Settings, names: tuple[str, ...]) -> Iterator[Stop]:
    """It needs the camera's picture, so this table is drawn, and its mistake comes early."""
    simulation = Simulation(Story(game, players, SEED, cues=(Cue(Code.OUT_OF_TURN, after=1, seconds=8),), rounds=1))
    referee = Referee(game=game, settings=settings, camera=Camera.RUNNING)
    referee.submit(Do(Match.rename, names))
    referee.obey()
    step = VisionStep(referee)
    for frame in islice(simulation.frames(stills=True), MOST_STILLS):
        step.see(frame)
        if referee.status.flag:
            yield "flag-seen", _look(referee.status)
            yield "close-up", _look(referee.status, "close-up", picture=frame.picture())
            return


def _followed(simulation: Simulation, settings: Settings, names: tuple[str, ...]) -> Iterator[tuple[str, Status, View]]:
    """The screens that come up by themselves, as the tracker follows the game."""
    referee, now = Referee(settings=settings, camera=Camera.RUNNING), 0.0
    referee.submit(Do(Match.rename, names))
    referee.obey()
    presenter, shown = Presenter(referee, lambda: referee.status.made), None
    for now, reading in simulation.readings():
        referee.observe(reading) if reading else referee.tick(now)
        status = referee.status
        moment = (status.history, status.flags, status.question)
        if moment == shown:
            continue
        shown, view = moment, presenter.view()
        while view.kind in ("question", "round-end", "scored"):
            yield view.kind, referee.status, replace(view, focus=None)
            presenter.handle(Tap(next(id for id in ("answer-0", "next", "skip") if id in presenter.context.actions)))
            referee.obey()
            view = presenter.view()
        yield view.kind, referee.status, replace(view, focus=None)


def _interest(status: Status, view: View) -> tuple[float, ...]:
    """Of the screens of one kind, the tour shows the one with most on it."""
    if view.kind == "flag":
        return (status.flags[0].code is Code.MIXED_COLOURS,)
    if isinstance(view.body, Prompt):
        return len(view.body.lines) + len(view.body.choices), bool(view.body.drawing), status.time
    if (history := status.history) and history.rounds and not history.over:
        return -abs(history.state.round - 2), -abs(len(history.rounds[-1].turns) - 4)
    return -99, status.time


def _joining(simulation: Simulation, status: Status) -> Iterator[Stop]:
    """A second referee, switched on in the middle of the game."""
    referee = Referee(settings=status.settings, camera=Camera.RUNNING)
    for now, reading in simulation.readings():
        if now >= status.time:
            referee.observe(reading) if reading else referee.tick(now)
            if referee.status.question:
                if (view := _look(referee.status)).kind == "joining":
                    yield "joining", view
                    return
                referee.submit(Do(Match.answer, 0))
                referee.obey()


def _question(status: Status, history: History) -> View:
    """The last move, and two others like it, as the tracker asks when the table cannot tell them apart."""
    turn = next(turn for turn in reversed(history.turns) if turn.move)
    others = [move for move in history.game.legal_moves(turn.before) if move != turn.move][:2]
    answers = tuple(Answer((move,)) for move in (turn.move, *others) if move)
    return _look(replace(status, question=Question(status.time, Ask.MOVE, answers)))


def _by_hand(status: Status, history: History, final: History) -> Iterator[Stop]:
    blind = replace(status, camera=Camera.NONE, reading=None, following=False)
    yield "enter-take", _look(blind)
    yield "enter-place", _look(blind, "#0")
    found = set()
    for index, (step, before, *_) in enumerate(final.entries):
        kinds = [
            ("enter-deal", isinstance(step, Dealt) and before.round == 1),
            ("enter-column", isinstance(step, Tiled)),
        ]
        for name in (name for name, wanted in kinds if wanted and name not in found):
            found.add(name)
            taps = [f"#{tap * tap}" for tap in range(7)] if name == "enter-deal" else []
            yield name, _look(replace(blind, history=final.then(Undone(status.time, index))), *taps)
        if isinstance(step, Moved) and final.game.clears(step.move) and "enter-keep" not in found:
            move, then = step.move, replace(blind, history=final.then(Undone(status.time, index)))
            view = _look(then, f"take-{move.source}-{move.colour}", f"to-{move.to}")
            if view.kind == "enter-place":
                found.add("enter-keep")
                yield "enter-keep", view
    fresh = History(replace(history.started, setup=history.game.setup(history.players), seats=()))
    if fresh.game.unknowns(fresh.state):
        yield (view := _look(replace(blind, history=fresh))).kind, view
    for name, own in part(history.game.name, "pages").Pages.tour.items():
        yield name, _look(replace(status, history=history), *own)


def _with_phones(status: Status, history: History) -> Iterator[Stop]:
    sheet = History(replace(history.started, keeping=Keeping.PAD, seats=()))
    blank = replace(status, history=sheet, watching=False)
    yield "pad", _look(blank, *["wall-0-0", "wall-2-3"] * (not history.game.chooses_columns))
    yield "final-scores", _look(blank, "totals", "digit-4", "digit-2")
    links = PhoneLinks(
        *(f"http://192.168.1.20:8420/{secret}/" for secret in ("a-players-link-like-it", "a-watchers-link-like-it"))
    )
    yield "phones", _look(replace(status, links=links), "menu", "phones")
    cameras = (("auto", ""), ("phone", ""), ("0", "HD Webcam"), ("none", ""))
    yield "cameras", _look(replace(status, cameras=cameras), "menu", "settings", "cameras")


def _company(status: Status, final: History, flagged: Status | None) -> Iterator[Stop]:
    if flagged:
        yield "camera-wrong", _look(flagged, "camera-wrong")
    yield "players", _look(status, "menu", "players")
    yield "scores-menu", _look(status, "menu", "scores")
    yield "adjust", _look(status, "menu", "scores", "adjust", "adjust-0+1", "adjust-1-10")
    yield "who-resigns", _look(status, "menu", "scores", "resign")
    yield "resign", _look(status, "menu", "scores", "resign", "resign-1")
    yield "redo", _look(replace(status, can_redo=True))
    yield "redo-by-hand", _look(replace(status, can_redo=True, watching=False))
    end = final.turns[-1]
    if other := next((move for move in final.game.legal_moves(end.before) if move.takes and move != end.move), None):
        taps = (f"step-{end.index}", f"take-{other.source}-{other.colour}", f"to-{other.to}")
        if (view := _look(replace(status, history=final), "menu", "moves", *taps)).kind == "correct-finished":
            yield "correct-finished", view
    yield "reopen", _look(replace(status, history=final), "undo")
    settings = replace(status.settings, large_scores=True, turn_seconds=60)
    yield "large-scores", _look(replace(status, settings=settings))
    last = replace(status, history=final.then(Undone(status.time, final.turns[-1].index)))
    yield "last-round", _look(last)
    yield "last-round-board", _look(last, "player-0")
    yield "gap", _look(replace(status, following=False, gap_log=(Gap(status.time, "lost"),)))


def tour(game: str, language: str = "en", players: int = 2) -> Iterator[Stop]:
    simulation = Simulation(Story(game, players, SEED, cues=(Cue(Code.MIXED_COLOURS, after=14, seconds=8),)))
    settings, names = Settings(language=language), NAMES[language][:players]
    yield from _before_the_game(simulation, settings, names)
    best: dict[str, tuple[Status, View]] = {}
    for kind, status, view in _followed(simulation, settings, names):
        if kind not in best or _interest(status, view) > _interest(*best[kind]):
            best[kind] = (status, view)
    final = status.history
    yield from ((kind, best[kind][1]) for kind in ("play", "flag", "scored", "round-end", "deal") if kind in best)
    status = best["play"][0]
    assert status.history and final
    yield "question", best["question"][1] if "question" in best else _question(status, status.history)
    yield from _joining(simulation, status)
    yield from _close_up(game, players, settings, names)
    yield from _company(status, final, best.get("flag", (None,))[0])
    yield "board", _look(status, "player-0")
    yield "moves", _look(status, "menu", "moves")
    yield "correction", _look(status, "menu", "moves", "#1")
    yield from _by_hand(status, status.history, final)
    yield "menu", _look(status, "menu")
    yield "end-by-hand", _look(status, "menu", "end-game")
    if "game-end" in best:
        yield "game-end", best["game-end"][1]
    yield from afterwards(status, final, _look)
    yield "settings", _look(status, "menu", "settings")
    yield "more-settings", _look(status, "menu", "settings", "more")
    yield from _with_phones(status, status.history)
    yield "pause", _look(replace(status, paused=True))
    yield "camera-lost", _look(replace(status, camera=Camera.LOST, following=False))
    yield "notice", _look(replace(status, unsaved=True, notices=(Notice(About.DISK_FULL, "The disk is full."),)))
    yield "shut-down", _look(status, "menu", "shut-down")
    yield "goodbye", _look(replace(status, closing=True))
