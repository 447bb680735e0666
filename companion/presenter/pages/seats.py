"""What is a phone's own: whose it is, their board, and the call when it is their turn."""

from dataclasses import replace
from functools import partial

from companion.presenter.boards.table import table
from companion.presenter.context import Context, Visitor
from companion.presenter.pages.names import NamePage
from companion.presenter.pages.new_game import name_place
from companion.presenter.pages.play import cards_of
from companion.rules import PLAYERS, Phase
from ui.model import Mark, Own, Row, Rows, View


def _seated(c: Context) -> list[tuple[int, str]]:
    """Each player's place and name. Before the game, every place is there to be taken."""
    if history := c.status.history:
        return list(zip(history.places, history.given_names, strict=True))
    return list(enumerate((*c.session.draft.names, *[""] * PLAYERS[-1])[: PLAYERS[-1]]))


def follow_seat(c: Context) -> None:
    """A phone goes with its owner's name. Where that is not at the table, it keeps its place, unless another has it."""
    visitor, seated = c.visitor, dict(_seated(c))
    if visitor is None or visitor.watcher:
        return
    same_game, visitor.game = visitor.game == c.status.moment.game, c.status.moment.game
    by_photos = c.status.history and c.history.by_photos
    free = (visitor.name or None,) if by_photos else ("", visitor.name)  # photos put the boards in their own order
    if (
        visitor.name
        and seated.get(-1 if visitor.place is None else visitor.place) != visitor.name
        and visitor.name in seated.values()
    ):
        visitor.place = next(place for place, name in seated.items() if name == visitor.name)
    elif visitor.place is None or visitor.place not in seated or (not same_game and seated[visitor.place] not in free):
        visitor.place = None
    else:
        visitor.name = seated[visitor.place] or visitor.name


def own(c: Context) -> Own:
    w, visitor, history, player = c.w, c.visitor, c.status.history, c.own_player
    assert visitor
    label = w("Take a seat")
    if visitor.place is not None:
        number, name = next((n, name) for n, (place, name) in enumerate(_seated(c)) if place == visitor.place)
        label = w.plain(name) if name else w("Player {number}", number=number + 1)
    button = c.button("seat", label, c.home, partial(c.open, seats), tone="plain" if player is not None else "primary")
    card, call = None, ""
    if history and player is not None and history.by_moves and not history.over:
        card, state = cards_of(w, history)[player], history.state
        known = bool(history.turns) or c.by_hand  # anybody may make the first move
        if state.phase is Phase.DRAFT and state.turn == player and known and not (c.status.paused or c.status.flags):
            call = w("Your turn")
    return Own(button, player, card, call, visitor.place, visitor.name, visitor.filming)


def _give_name(place: int, c: Context, name: str) -> None:
    name_place(c, place, name)
    c.home()


def _take(c: Context, place: int, name: str) -> None:
    visitor, draft = c.visitor, c.session.draft
    assert visitor
    others = [other for _, other in _seated(c)]
    suggested = "" if visitor.name in others else visitor.name
    visitor.place, visitor.name, visitor.game = place, name, c.status.moment.game
    if c.status.history is None and place >= (draft.players or PLAYERS[0]):
        draft.players = place + 1
    if name:
        c.home()
    else:
        c.open(NamePage(suggested, partial(_give_name, place), others))


def _leave(visitor: Visitor) -> None:
    visitor.place, visitor.name = None, ""


def seats(c: Context) -> View:
    w, visitor, seated, rows = c.w, c.visitor, _seated(c), []
    assert visitor
    for player, (place, name) in enumerate(seated):
        detail = w("Board {number} in the camera's picture", number=place + 1) if c.status.reading else ""
        label = w.plain(name) if name else w("Player {number}", number=player + 1)
        take = c.target(f"seat-{player}", partial(_take, c, place, name))
        rows.append(Row(label, w("This is you") if place == visitor.place else detail, seat=player, id=take))
    rename = leave = None
    if (mine := visitor.place) is not None:
        page = NamePage(dict(seated)[mine], partial(_give_name, mine), [name for _, name in seated], typing=True)
        rename = c.button("rename", w("Change my name"), partial(c.open, page))
        leave = c.button("leave", w("Leave my seat"), partial(_leave, visitor), c.home)
    named = replace(w, names=tuple(name for _, name in seated))
    own: dict[int, Mark] = {player: "right" for player, (place, _) in enumerate(seated) if place == visitor.place}
    body = Rows(tuple(rows), w("Touch your seat. Play goes clockwise."), table(named, c.status, own))
    return c.view("seats", w("Which player are you?"), body, c.back_button(), leave, rename)
