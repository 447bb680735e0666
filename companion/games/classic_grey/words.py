"""The grey wall's words."""

from companion.presenter.catalogue import N_
from companion.presenter.terms import Terms

TERMS = Terms(N_("Grey wall"))
