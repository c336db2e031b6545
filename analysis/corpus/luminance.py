"""Liu's figure 9 for the frames of a stretch of a recording."""

from collections.abc import Iterable
from dataclasses import replace

from analysis.formats.pictures import Crops, Picture
from analysis.measuring.fittable import Fit
from analysis.measuring.liu.method import Curves, LiuMethod
from analysis.measuring.method import Mouth
from analysis.measuring.registry import make_method
from analysis.pipeline.speaker import Pipeline
from analysis.pipeline.tracks import Frames


def luminance_curves(pictures: Iterable[Picture], frames: Frames, fit: Fit | None) -> list[Curves | None]:
    """Along the lips that `frames` hold. With no `fit` for the speaker, the method is fitted to these pictures."""
    pipeline = Pipeline("mediapipe")
    mouths: list[Mouth | None] = []
    for frame, picture in zip(frames, pictures, strict=False):
        mouth = pipeline.mouth(picture)
        if isinstance(mouth, Mouth) and frame["status"] == "ok":
            bare = Crops(picture.time_s, picture.width, picture.height)  # so that whole frames are not all kept
            mouths.append(replace(mouth, picture=bare, lips=frame["lips"].astype(float)))
        else:
            mouths.append(None)
    if not any(mouths):
        return [None] * len(mouths)
    observations = [] if fit else [LiuMethod().observe(mouth, None) for mouth in mouths if mouth]
    method = make_method("liu", fit) if fit else LiuMethod.load(LiuMethod.fit(observations))
    assert isinstance(method, LiuMethod)
    curves = []
    for seen in mouths:
        if seen:
            method.measure(seen)
        else:
            method.reset()
        curves.append(method.curves())
    return curves
