"""The words of a game with tiles, lines and a wall."""

from companion.presenter.catalogue import N_
from companion.presenter.terms import Terms

TERMS = Terms("")
MARKER = N_("marker")
