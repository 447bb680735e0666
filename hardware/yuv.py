"""Video planes to BGR, several times faster than FFmpeg's general converter.

OpenCV's fast path knows one encoding, BT.601 with limited range. Any other is first mapped onto that one,
which is linear and mostly done at the chroma's quarter size.
"""

from functools import cache

import cv2
import numpy as np

from hardware.frames import Picture

# The weights of red and blue in luma, by the matrix's number in ITU-T H.273. Unmarked is BT.601, as in FFmpeg.
BT601 = (0.299, 0.114)
BT709 = (0.2126, 0.0722)
BT2020 = (0.2627, 0.0593)
MATRICES = {1: BT709, 7: BT709, 9: BT2020, 10: BT2020}

# BT.2020 primaries to BT.709 (ITU-R BT.2087). Applied to encoded values it is only near, but without it
# a phone's HDR video looks washed out.
NARROWER_GAMUT = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])

FULL_RANGE_GREY = np.clip(np.round((np.arange(256) - 16) * 255 / 219), 0, 255).astype(np.uint8)


def to_bgr(y: Picture, u: Picture, v: Picture, matrix: int, full_range: bool, into: Picture | None = None) -> Picture:
    """Convert 8-bit 4:2:0 planes of even size."""
    weights = MATRICES.get(matrix, BT601)
    if weights != BT601 or full_range:
        y, u, v = _recode(y, u, v, _to_limited_bt601(weights, full_range))
    return cv2.cvtColorTwoPlane(y, cv2.merge([u, v]), cv2.COLOR_YUV2BGR_NV12, into)


def _encoding(weights: tuple[float, float], full_range: bool) -> Picture:
    """The affine map from RGB (0 to 1) to YUV codes."""
    red, blue = weights
    luma = np.array([red, 1 - red - blue, blue])
    luma_span, chroma_span, black = (255, 255, 0) if full_range else (219, 224, 16)
    return np.array(
        [
            [*(luma * luma_span), black],
            [*(((0, 0, 1) - luma) / (2 - 2 * blue) * chroma_span), 128],
            [*(((1, 0, 0) - luma) / (2 - 2 * red) * chroma_span), 128],
            [0, 0, 0, 1],
        ]
    )


@cache
def _to_limited_bt601(weights: tuple[float, float], full_range: bool) -> Picture:
    gamut = np.eye(4)
    if weights == BT2020:
        gamut[:3, :3] = NARROWER_GAMUT
    mapping: Picture = _encoding(BT601, False) @ gamut @ np.linalg.inv(_encoding(weights, full_range))
    return mapping


def _recode(y: Picture, u: Picture, v: Picture, mapping: Picture) -> tuple[Picture, Picture, Picture]:
    (yy, yu, yv, y0), (_, uu, uv, u0), (_, vu, vv, v0), _ = mapping.tolist()  # grey stays grey: no luma in chroma
    lift = cv2.addWeighted(u, yu, v, yv, 128 - 128 * (yu + yv))  # what chroma adds to luma, about 128
    lift = cv2.merge([lift, lift]).reshape(lift.shape[0], -1)
    luma = np.empty(y.shape, np.uint8)
    for row in (0, 1):
        cv2.addWeighted(y[row::2], yy, lift, 1, y0 + 128 * (yu + yv) - 128, dst=luma[row::2])
    return luma, cv2.addWeighted(u, uu, v, uv, u0), cv2.addWeighted(u, vu, v, vv, v0)
