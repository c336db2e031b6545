"""The opening between the lips, and A and B as read from it."""

from dataclasses import dataclass, field

import numpy as np

from analysis.arrays import Floats

STATIONS = 17  # evenly spaced across the opening, so that the middle and both quarters are among them
CONTOUR_POINTS = 2 * STATIONS - 2
ACROSS = np.linspace(0.0, 1.0, STATIONS)


@dataclass(slots=True)
class Opening:
    """An opening from x = `left` to `right`, with the y of its edges at `STATIONS` places. y grows downward."""

    left: float
    right: float
    top: Floats
    bottom: Floats
    is_open: bool = True
    extras: dict[str, float] = field(default_factory=dict)

    @classmethod
    def between(cls, left: float, right: float, upper: Floats, lower: Floats) -> "Opening":
        """From two edges, each (n, 2) points with x rising."""
        xs = left + ACROSS * (right - left)
        top = np.interp(xs, upper[:, 0], upper[:, 1])
        return cls(left, right, top, np.maximum(np.interp(xs, lower[:, 0], lower[:, 1]), top))

    @classmethod
    def from_outline(cls, outline: Floats) -> "Opening":
        """From a closed outline of (n, 2) points, in either direction, taking its outermost edges."""
        left, right = float(outline[:, 0].min()), float(outline[:, 0].max())
        xs = np.clip(left + ACROSS * (right - left), left, right)[:, np.newaxis]
        (x0, y0), (x1, y1) = outline.T, np.roll(outline, -1, axis=0).T
        crossed = (np.minimum(x0, x1) <= xs) & (xs <= np.maximum(x0, x1))
        ys = y0 + (xs - x0) * (y1 - y0) / np.where(x1 == x0, 1, x1 - x0)
        return cls(left, right, np.where(crossed, ys, np.inf).min(axis=1), np.where(crossed, ys, -np.inf).max(axis=1))

    @classmethod
    def closed(cls, x: float, y: float) -> "Opening":
        """Lips that meet around the point (x, y): A = B = 0."""
        line = np.full(STATIONS, y)
        return cls(x, x, line, line, is_open=False)

    @property
    def a(self) -> float:
        """The width."""
        return self.right - self.left

    @property
    def b(self) -> float:
        """The height at mid-width."""
        return self.height_at(STATIONS // 2)

    def height_at(self, station: int) -> float:
        return float(self.bottom[station] - self.top[station])

    @property
    def area(self) -> float:
        heights = (self.bottom - self.top).tolist()
        return float((sum(heights) - (heights[0] + heights[-1]) / 2) * self.a / (STATIONS - 1))

    @property
    def contour(self) -> Floats:
        """(`CONTOUR_POINTS`, 2) points, clockwise from the left end."""
        points = np.empty((CONTOUR_POINTS, 2))
        points[:, 0] = _AROUND * self.a + self.left
        points[:STATIONS, 1], points[STATIONS:, 1] = self.top, self.bottom[-2:0:-1]
        for end in (0, STATIONS - 1):
            points[end, 1] = (self.top[end] + self.bottom[end]) / 2
        return points


_AROUND = np.concatenate((ACROSS, ACROSS[-2:0:-1]))
