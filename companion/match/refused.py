"""A command that the match does not carry out."""

from companion.errors import InputError
from companion.rules import Violation


class Refused(InputError):
    """`code` and `facts` say why, or `violation` where the rules are the reason."""

    def __init__(self, code: str, violation: Violation | None = None, **facts: str | int) -> None:
        super().__init__(code)
        self.code, self.violation, self.facts = code, violation, facts

    def __str__(self) -> str:
        from companion.presenter.refusals import refused_sentence
        from companion.presenter.words import Words

        return refused_sentence(Words(), self)


def refuse(violation: Violation | None) -> None:
    if violation:
        raise Refused("rules", violation)
