"""Classic's words."""

from companion.presenter.catalogue import N_
from companion.presenter.terms import Terms

TERMS = Terms(N_("Classic"))
COLOURS = (N_("blue"), N_("yellow"), N_("red"), N_("black"), N_("white"))
