"""Nine-row's words."""

from companion.presenter.catalogue import N_
from companion.presenter.terms import GLASS

COLOURS = (N_("green"),)  # beside classic's
PERSIAN = (  # as its rules text has them
    ("", "مهره", "شیشه"),
    ("board", "صفحه", "تخته"),
    ("centre", "را وسط", "را در منبع مرکزی"),
    ("centre", "وسط میز", "منبع مرکزی"),
    ("centre", "وسط بازی", "منبع مرکزی"),
    ("leftovers", "وسط", "منبع مرکزی"),
    ("centre", "وسط", "منبع مرکزی"),
)
TERMS = GLASS._replace(
    title=N_("Nine-row"),
    line=N_("row {number}"),
    cube=N_("score marker"),
    options={"window_fill": N_("Window rows start"), "diagonal": N_("On the diagonal"), "left": N_("At the left")},
    own_words={"fa": PERSIAN},
)
