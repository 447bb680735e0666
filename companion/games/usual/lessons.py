"""The lesson that every game has."""

from companion.presenter.lessons import TAKE

LESSONS = (TAKE,)
