"""How "next" and "confirm" reach everything that a finger can."""

from ui.model import Button, Drawing, Group, Pad, Picker, Prompt, Results, Rows, Scores, View


class Focus:
    """The stops on one view, in order. A group of keys is one stop until it is confirmed."""

    def __init__(self, view: View) -> None:
        self.groups: dict[str, list[str]] = {}
        stops: list[str] = []
        match view.body:
            case Prompt(choices=choices) | Results(choices=choices):
                stops += [choice.id for choice in choices if choice.enabled]
            case Rows(rows=rows):
                for row in rows:
                    stops += [row.id, *(button.id for button in row.buttons if button.enabled)]
            case Scores(offer=Drawing(patches=patches)):
                stops += self._grouped(tuple(Group(p.id, tuple(map(Button, p.holds))) for p in patches if p.holds))
            case Picker(groups=groups):
                stops += self._grouped(groups)
            case Pad(grid=grid, keys=keys, players=players):
                stops += [*self._grouped(grid), *(key.id for key in (*keys, *players) if key.enabled)]
        stops += [action.id for action in view.actions if action.enabled]
        stops += [card.id for card in view.body.cards] if isinstance(view.body, Scores) else []
        self.stops = [stop for stop in (*stops, view.banner.id if view.banner else "") if stop]

    def _grouped(self, groups: tuple[Group, ...]) -> list[str]:
        stops = []
        for group in groups:
            keys = [key.id for key in group.keys if key.enabled]
            if len(groups) > 1 and len(keys) > 1:
                self.groups[group.id], keys = keys, [group.id]
            stops += keys
        return stops

    def group_of(self, at: str | None) -> str | None:
        return next((group for group, keys in self.groups.items() if at in keys), None)

    def has(self, at: str | None) -> bool:
        return at in self.stops or self.group_of(at) is not None

    def step(self, at: str | None, by: int) -> str | None:
        """The stop after this one, or before it. Past the end of a group, the focus leaves it."""
        if (group := self.group_of(at)) is not None:
            keys = self.groups[group]
            index = keys.index(at or "") + by
            if 0 <= index < len(keys):
                return keys[index]
            if index < 0:
                return group
            at = group
        if at not in self.stops:
            return self.stops[0 if by > 0 else -1] if self.stops else None
        return self.stops[(self.stops.index(at) + by) % len(self.stops)]
