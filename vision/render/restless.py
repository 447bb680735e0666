"""The ways in which a real table fails to hold still."""

from enum import StrEnum


class Restless(StrEnum):
    """Each lasts for a whole game. Its value is its name on the command line and in the truth."""

    SWAY = "sway"  # the camera's mount swings
    HANDHELD = "handheld"  # the camera is a phone in somebody's hand
    SHADOWS = "shadows"  # people's shadows pass over the table, and linger
    FIDGET = "fidget"  # hands lie on the corners and edges of boards
    LEAN = "lean"  # a head comes and goes over a board
    CROPPED = "cropped"  # the picture ends just below each board's last row
    ASIDE = "aside"  # the factories lie in rows, an arc or a cluster, with the centre beside them
    MIRROR = "mirror"  # the picture is mirrored
    TURNED = "turned"  # the picture turns by 90 or 180 degrees in mid-game
    WIDE = "wide"  # a wide lens bends straight lines
    TIPPED = "tipped"  # a factory is picked up to tip its leftovers into the centre
    STACKED = "stacked"  # empty factories are stacked away until the next deal
    PULLED = "pulled"  # boards are pulled aside to be tiled
    MARKER = "marker"  # the marker is kept beside the board, not on its floor
    HEAPED = "heaped"  # the centre's pieces touch and overlap
    BRISK = "brisk"  # a turn starts before the last hand has left
    FLICKER = "flicker"  # the lamp flickers, in bands that roll down the picture
    SUN = "sun"  # patches of sunlight creep and fade
    EXPOSURE = "exposure"  # the camera hunts for its exposure and white balance
    FOCUS = "focus"  # the camera hunts for its focus
    GLOSS = "gloss"  # the lamp mirrors in the pieces of a factory, the centre or a board
    GLASS = "glass"  # pieces of glass are so clear that they hide little
    MINI = "mini"  # the box is Azul Mini, whose boards lie under clear trays
