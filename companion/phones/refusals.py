"""A request that is not served, and why."""


class TurnedAway(Exception):
    """`code` and `facts` are as for `presenter.refusals`."""

    def __init__(self, status: int, code: str, **facts: str | int) -> None:
        super().__init__(code)
        self.status, self.code, self.facts = status, code, facts
