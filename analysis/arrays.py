"""Names for the array types that pass between modules."""

from typing import Any

from numpy.typing import NDArray

Floats = NDArray[Any]  # float32 or float64; points have shape (n, 2), x first
Image = NDArray[Any]  # uint8, shape (height, width, 3), RGB
