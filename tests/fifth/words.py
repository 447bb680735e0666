from companion.presenter.terms import Terms
from tests.fifth.rules import FULL_BASKET

TERMS = Terms("Baskets", line="basket {number}", wall_row="basket {number}", reasons={FULL_BASKET: "{line} is full"})
