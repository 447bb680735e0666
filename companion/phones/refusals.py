"""A request that is not served, and why."""

from companion.presenter.page_words import refusal_sentence


class TurnedAway(Exception):
    def __init__(self, status: int, code: str, limit: int = 0) -> None:
        super().__init__(code)
        self.status, self.code, self.limit = status, code, limit

    def sentence(self, language: str) -> str:
        return refusal_sentence(language, self.code, self.limit)
