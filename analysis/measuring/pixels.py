"""`default`: the opening, narrowed to where the tracked lips stand apart."""

import numpy as np

from analysis.measuring.landmarks import inner_ring
from analysis.measuring.method import Method, Mouth
from analysis.measuring.opening import ACROSS, Opening

SEAM_MM = 1.5  # lips closer than this are touching


class PixelMethod(Method):
    def measure(self, mouth: Mouth) -> Opening:
        ring = inner_ring(mouth.points)
        xs, heights = ring.left + ACROSS * ring.a, ring.bottom - ring.top
        fine = np.linspace(ring.left, ring.right, 200)
        apart = fine[np.interp(fine, xs, heights) > max(SEAM_MM, min(ring.b / 2, 3.0))]
        if ring.b <= SEAM_MM or len(apart) < 2:
            return Opening.closed(xs.mean(), ring.top[len(xs) // 2])
        return Opening.between(apart[0], apart[-1], np.column_stack((xs, ring.top)), np.column_stack((xs, ring.bottom)))
