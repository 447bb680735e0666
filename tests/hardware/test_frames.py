import cv2
import numpy as np
import pytest

from hardware.decoded import Thinner
from hardware.frames import PictureFrame, small_size


def test_the_small_view_keeps_its_promised_size_and_the_pictures_shape():
    for width in range(64, 17000, 37):
        small_width, small_height = small_size(width, width * 3 // 4)
        assert 190 <= small_width <= 400
        assert small_height == pytest.approx(small_width * 3 / 4, abs=4)
        assert small_size(width * 3 // 4, width) == (small_height, small_width)


def test_the_small_view_halves_the_noise():
    noise = np.random.default_rng(1).normal(128, 8, (1296, 2304, 1)).repeat(3, axis=2).astype(np.uint8)
    assert PictureFrame(noise).small().std() < 4.2


@pytest.mark.parametrize("rate", [6, 10, 24, 29.97, 60, 240])
def test_fast_sources_are_thinned_to_five_a_second(rate):
    thinner = Thinner()
    kept = [time for time in np.arange(0, 60, 1 / rate) if thinner.wants(time)]
    assert len(kept) == pytest.approx(300, abs=1)
    assert np.diff(kept).max() < 0.2 + 1 / rate + 1e-6


@pytest.mark.parametrize("rate", [1, 4, 5])
def test_slow_sources_lose_nothing_even_with_jitter(rate):
    thinner = Thinner()
    assert all(map(thinner.wants, np.arange(0, 60, 1 / rate) + np.random.default_rng(1).uniform(0, 0.04, 60 * rate)))


def test_no_burst_follows_a_gap():
    thinner = Thinner()
    assert [time for time in (0, 10, 10.03, 10.07, 10.1, 10.2) if thinner.wants(time)] == [0, 10, 10.2]


@pytest.mark.parametrize("size", [(1920, 1080), (2304, 1296), (3840, 2160)])
def test_a_grey_picture_has_the_small_view_of_a_coloured_one(size):
    grey = cv2.resize(np.random.default_rng(1).integers(0, 256, (18, 32), np.uint8), size)
    assert cv2.absdiff(PictureFrame(grey).small(), PictureFrame(cv2.merge([grey] * 3)).small()).max() <= 4
