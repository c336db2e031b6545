"""Liu's figure 9 for one frame. A part is worked out whole, as the method follows the lip from frame to frame."""

from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from analysis.corpus.luminance import luminance_curves
from analysis.measuring.liu.method import Curves
from lipweb.corpora.fitting import stored_fit
from lipweb.corpora.models import Track
from lipweb.corpora.tracks import fingerprint
from lipweb.dashboards.parts import PART_S, Part
from lipweb.dashboards.recent import Recent
from lipweb.dashboards.wording import listed

_parts = Recent[list[Curves | None]](8)


def luminance_figure(track: Track, time_s: float) -> dict[str, Any]:
    """What frontend/dashboards/luminance.js draws."""
    part, recording = Part(track.recording, track, int(time_s // PART_S), is_whole=False), track.recording
    fit = stored_fit(recording.speaker, track.method if track.method.startswith("liu") else "liu")

    def work_out() -> list[Curves | None]:
        with recording.open_media() as media:
            return luminance_curves(media.pictures_from(part.times_s[0]), part.frames, fit)

    found = _parts.get((track.fingerprint, part.index, fingerprint(fit)), work_out)
    offset = int(np.abs(part.times_s - time_s).argmin())
    if offset >= len(found) or (curves := found[offset]) is None:
        return {"curves": None, "note": _("This frame was not measured, so it has no curves.")}
    is_flat = not (curves.is_closed or len(curves.template))
    notes = [
        _("The closed-lips filter skips the template on this frame.") if curves.is_closed else "",
        _("In this light the lower lip has no clear edge, so no template is used.") if is_flat else "",
        _("The round-lips detector finds round lips.") if curves.is_round else "",
        "" if fit else _("The template is fitted to these few seconds. Run the method liu to fit it to the speaker."),
    ]
    values = {name: listed([value], 3)[0] for name, value in curves._asdict().items() if not name.startswith("is_")}
    return {"curves": values, "note": " ".join(filter(None, notes))}
