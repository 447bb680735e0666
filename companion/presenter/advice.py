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
}


def advice_words(w: Words, code: str) -> tuple[str, str]:
    """What is wrong, and what to do."""
    title, remedy = ADVICE.get(code, (N_("The view is unclear"), N_("Check the camera and the light.")))
    return w(title), w(remedy)
