"""How much a learner is told. Gains made under live feedback often fail to carry over, so it is faded by level."""

from enum import StrEnum

TOLD_SHARE = 1 / 3
_GOLDEN = (5**0.5 - 1) / 2


class Level(StrEnum):
    LIVE = "live"  # the mirror, the contour and cues while the shape is made
    EACH = "each"  # the model, then a verdict after each trial
    SOME = "some"  # the model, and a verdict after some trials
    SUMMARY = "summary"  # the model, and results at the end
    NONE = "none"  # a probe: no mirror, no model and no results

    def tells(self, trial_number: int) -> bool:
        """Whether this trial's result is shown at once.

        Golden-ratio steps spread the told trials evenly, yet never fall in step with a pair or a sequence.
        """
        if self == Level.SOME:
            return trial_number * _GOLDEN % 1 < TOLD_SHARE
        return self in (Level.LIVE, Level.EACH)
