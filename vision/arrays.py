"""Names for the arrays that vision passes around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Picture: TypeAlias = NDArray[Any]  # uint8, height x width x 3 in BGR order, unless said otherwise
Array: TypeAlias = NDArray[Any]
Point: TypeAlias = tuple[float, float]
