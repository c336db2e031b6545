"""Frame states in words, and numbers as JSON holds them."""

from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _

from analysis.pipeline.records import Status

_NOTES = {
    "open": _("Open"),
    "closed": _("Closed"),
    Status.NO_FACE: _("No face found"),
    Status.TOO_SMALL: _("Face too small"),
    Status.TOO_DARK: _("Too dark"),
    Status.TURNED_AWAY: _("Head turned away"),
    Status.MOUTH_HIDDEN: _("Mouth hidden"),
    Status.UNSTEADY: _("Moving too fast"),
    Status.NO_CONTOUR: _("No lips found by the method"),
}


def note_for(state: str) -> str:
    """For "open", "closed", or the reason why a frame has no value."""
    return str(_NOTES.get(state, state.replace("_", " ")))


def listed(values: Any, decimals: int = 2) -> Any:
    """An array as nested lists, rounded, with None for NaN."""
    rounded = np.asarray(values, float).round(decimals)
    return np.where(np.isfinite(rounded), rounded.astype(object), np.array(None)).tolist()
