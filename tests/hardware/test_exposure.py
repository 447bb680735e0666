import pytest

from hardware.exposure import Exposure, Settling


@pytest.mark.parametrize(
    ("found", "locked"),
    [
        ((33_000, 2), (30_000, 2.2)),
        ((17_000, 1), (10_000, 1.7)),  # two periods would need a gain below the least
        ((6_000, 2), (10_000, 1.2)),
        ((2_000, 1), (2_000, 1)),  # daylight
        ((64_000, 16), (60_000, 16)),
    ],
)
def test_exposure_avoids_flicker_where_the_gain_allows(found, locked):
    exposure = Exposure(*found, None).without_flicker(10_000, (1, 16))
    assert (exposure.microseconds, exposure.gain) == pytest.approx(locked)


def test_settling_waits_for_rest_but_not_for_ever():
    settling = Settling(0)
    hunting = [settling.is_done(Exposure(10_000, 1 + second % 2, None), second) for second in range(9)]
    assert hunting == [False] * 8 + [True]
