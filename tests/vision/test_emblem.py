import numpy as np

from vision.draft.emblem import Emblem

CLEAR, BLUE = np.array([0.9, 0.0, 0.1]), np.array([0.0, 1.0, 0.0])


def test_a_lone_piece_in_the_middle_of_two_factories_is_print():
    emblem, lone = Emblem(), (np.array([1.0]), CLEAR[None])
    emblem.learn({0: lone})
    assert emblem.doubted(*lone)[0, 0] == 0.9
    emblem.learn({3: lone})
    doubted = emblem.doubted(np.array([1.0, 20.0, 2.0]), np.array([CLEAR, CLEAR, BLUE]))
    assert doubted.argmax(axis=1).tolist() == [2, 0, 1]


def test_an_empty_factory_teaches_nothing():
    emblem, empty = Emblem(), (np.zeros(0), np.zeros((0, 3)))
    emblem.learn(dict.fromkeys(range(5), empty))
    assert emblem.doubted(*empty).shape == (0, 3)
