"""What to change about the camera's view."""

from companion.presenter.catalogue import N_
from companion.presenter.words import Words

ADVICE = {
    "no-board": (N_("No board in view"), N_("Lay the player boards under the camera, with each one whole in view.")),
    "too-small": (N_("Too far away"), N_("Move the camera down, closer to the table.")),
    "too-dark": (N_("Too dark"), N_("Switch on a lamp, or bring one closer.")),
    "too-steep": (N_("Too slanted"), N_("Move the camera up and over the middle of the table.")),
    "glare": (N_("Glare"), N_("Move the lamp to one side, so that it does not shine back at the camera.")),
    "blurred": (N_("Blurred"), N_("Wipe the lens, steady the camera and check its focus.")),
    "cut-off": (N_("Partly out of view"), N_("Move the camera up, or push the boards towards the middle.")),
    "covered": (N_("The view is covered"), N_("Move whatever is in front of the camera.")),
    "hidden": (N_("Part of a board is hidden"), N_("Take away whatever lies on it or leans over it.")),
    "factories-missing": (N_("Factories missing"), N_("Lay out all the factories where the camera can see them.")),
    "shaking": (N_("The camera shakes"), N_("Steady it, or prop it up against something.")),
    "no-colour": (N_("The picture has no colour"), N_("Switch off the camera's night mode or filter, or add light.")),
    # The rest are causes of a gap only.
    "no-camera": (N_("No camera"), N_("Check the camera and its cable.")),
    "board-unseen": (N_("A board is out of sight"), N_("Uncover it, or push it back into the picture.")),
    "centre-unseen": (N_("The centre is hidden"), N_("Keep hands and heads clear of it for a moment.")),
    "undecided": (N_("The last move is unclear"), N_("Clear the view for a moment, or enter the move by hand.")),
    "lost": (N_("The table does not match the game"), N_("Put the tiles back, and keep the centre in the picture.")),
    "too-fast": (N_("The table changes too fast"), N_("Film at the normal speed, not as a time-lapse.")),
}


def advice_words(w: Words, code: str) -> tuple[str, str]:
    """What is wrong, and what to do."""
    title, remedy = ADVICE.get(code, (N_("The view is unclear"), N_("Check the camera and the light.")))
    return w(title), w(remedy)


def gap_sentence(w: Words, code: str) -> str:
    return "{} {}. {}".format(w("The game is not being followed."), *advice_words(w, code))
