"""Finds the stretches in which a shape is held steady."""

from statistics import median

from analysis.coaching.samples import MAX_GAP_S, Sample, Shape

# How far a held shape may wander from its own mean, in resting widths: about 5 mm and 2 mm. A is the noisier.
A_TOLERANCE = 0.1
B_TOLERANCE = 0.04
STRAY_S = 0.12  # a shorter twitch, or tracking glitch, does not end a hold


class Hold:
    """One steady stretch, from `first` on."""

    def __init__(self, first: Sample) -> None:
        self.mean = first.shape
        self._shapes = [first.shape]
        self._start_s = self._end_s = first.time_s
        self._strayed_s: float | None = None

    @property
    def duration_s(self) -> float:
        return self._end_s - self._start_s

    @property
    def shape(self) -> Shape:
        """The median, which the approach to the shape does not pull aside."""
        return Shape(median(shape.a for shape in self._shapes), median(shape.b for shape in self._shapes))

    def extend(self, sample: Sample) -> bool:
        """Take in the next sample. False when the hold is over."""
        if sample.time_s - self._end_s > MAX_GAP_S:
            return False
        off_a, off_b = sample.shape.a - self.mean.a, sample.shape.b - self.mean.b
        if abs(off_a) > A_TOLERANCE or abs(off_b) > B_TOLERANCE:
            if self._strayed_s is None:
                self._strayed_s = sample.time_s
            return sample.time_s - self._strayed_s < STRAY_S
        self._shapes.append(sample.shape)
        count = len(self._shapes)
        self.mean = Shape(self.mean.a + off_a / count, self.mean.b + off_b / count)
        self._end_s, self._strayed_s = sample.time_s, None
        return True
