"""A close look at one frame of a recording."""

from analysis.measuring.fittable import Fit
from analysis.measuring.liu.method import Curves, LiuMethod
from analysis.pipeline.fitting import Recording, fitted_method
from analysis.pipeline.speaker import Pipeline

LEAD_IN_S = 0.5  # long enough for the tracker to settle, and for the template to take on its moving part


def liu_curves(recording: Recording, time_s: float, fit: Fit | None = None) -> Curves | None:
    """Liu's figure 9 for the frame at `time_s`, or None when that frame cannot be measured.

    Without the speaker's `fit`, one is first made from the recording. Tracking starts shortly before the frame, so
    the curves can differ a little from those of a pass over the whole recording.
    """
    method = fitted_method("liu", recording, fit)
    assert isinstance(method, LiuMethod)
    pipeline = Pipeline(method, outside_lips=recording.outside_lips)
    with recording.open() as media:
        last_s = time_s + 0.5 / (media.rate_hz or 1)
        for picture in media.pictures_from(time_s - LEAD_IN_S):
            if picture.time_s > last_s:
                break
            pipeline.measure(picture)
    return method.curves()
