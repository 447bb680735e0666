import numpy as np

from vision.games.sintra.faces import KINDS, whole_faces

LETTERS = "POYBC*"


def read(letters, sure):
    sure = np.array(sure)[:, None]
    spaces = np.eye(KINDS)[[LETTERS.index(letter) for letter in letters]] * sure + (1 - sure) / KINDS
    return "".join(LETTERS[kind] for kind in whole_faces(spaces[None])[0].argmax(axis=1))


def test_a_doubtful_space_takes_after_the_rest_of_its_strip():
    assert read("OOYOO", [0.99, 0.99, 0.6, 0.99, 0.99]) == "OOOOO"
    assert read("BCC*O", [0.99, 0.6, 0.99, 0.99, 0.99]) == "B*C*O"


def test_the_camera_is_trusted_over_the_usual_order_of_spaces():
    for face in ("OYOYO", "*BC*O", "YYYYP"):
        assert read(face, [0.999] * 5) == face
