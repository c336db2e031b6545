"""The measuring methods by name. Each is imported when first used."""

from importlib import import_module
from typing import NamedTuple

from analysis.errors import InputError
from analysis.measuring.fittable import FIT_FORMAT, Fit, Fittable
from analysis.measuring.method import Method


class Entry(NamedTuple):
    module: str  # in this package
    cls: str
    title: str


METHODS = {
    "default": Entry("pixels", "PixelMethod", "Default: the opening read from the pixels"),
    "mediapipe": Entry("landmarks", "Uncorrected", "The tracker's landmarks, uncorrected"),
    "liu": Entry("liu.method", "LiuMethod", "Dynamic template and periodic spline (Liu and others)"),
    "ellipse": Entry("ellipse", "EllipseMethod", "Moment ellipses (Czap)"),
    "threshold": Entry("threshold", "ThresholdMethod", "Adaptive threshold (Sujatha and Radhakrishnan)"),
    "state-network": Entry("lip_state", "NetworkState", "Open or closed from five distances, by a network"),
    "state-svc": Entry("lip_state", "SvcState", "Open or closed from five distances, by an SVC"),
}


def method_class(name: str) -> type[Method]:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose one of: {', '.join(METHODS)}.")
    module, cls, _ = METHODS[name]
    return getattr(import_module(f"{__package__}.{module}"), cls)  # type: ignore[no-any-return]


def is_fittable(name: str) -> bool:
    return issubclass(method_class(name), Fittable)


def make_method(name: str, fit: Fit | None = None) -> Method:
    """A method for one recording. `fit` comes from `analysis.pipeline.fitting.fit_speaker`."""
    cls = method_class(name)
    if fit is None:
        return cls()
    if not isinstance(fit, dict) or not isinstance(fit.get("format"), int):
        raise InputError("This is not a speaker's fit. Make one with `lipweb fit`.")
    if fit["format"] > FIT_FORMAT:
        raise InputError("The fit was made by a later release of lipweb. Upgrade, or fit again.")
    if fit.get("method") != name or not issubclass(cls, Fittable):
        raise InputError(f"The fit is for the method {fit.get('method')!r}, not {name!r}.")
    try:
        return cls.load(fit["model"])
    except (KeyError, TypeError, ValueError) as error:
        raise InputError("The fit is damaged. Fit again.") from error
