"""A request that is not served, and why."""

from companion.presenter.page_words import REFUSALS, refusal_sentence
from companion.presenter.tally import refusal_words
from companion.presenter.words import Words
from companion.tally import TallyRefusal


class TurnedAway(Exception):
    def __init__(self, status: int, code: str, limit: int = 0) -> None:
        super().__init__(code)
        self.status, self.code, self.limit = status, code, limit

    def sentence(self, language: str) -> str:
        return refusal_sentence(language, self.code, self.limit)


class PhotoRefused(TurnedAway):
    def __init__(self, refusal: TallyRefusal) -> None:
        super().__init__(422, refusal.code)
        self._refusal = refusal

    def sentence(self, language: str) -> str:
        return super().sentence(language) if self.code in REFUSALS else refusal_words(Words(language), self._refusal)
