"""Liu's figure 9 for one frame. A run of frames is worked out at once, as each follows from the last."""

from typing import Any

from django.utils.translation import gettext as _

from analysis.corpus.luminance import luminance_curves
from analysis.measuring.liu.method import Curves
from lipweb.corpora.fitting import stored_fit
from lipweb.corpora.methods import IMPORTED
from lipweb.corpora.models import Track
from lipweb.corpora.tracks import fingerprint, load_track
from lipweb.dashboards.parts import frame_number
from lipweb.dashboards.recent import Recent
from lipweb.dashboards.wording import listed

RUN_FRAMES = 75  # enough to fit a template to, and decoded in well under a second

_runs = Recent[list[Curves | None]](16)


def luminance_figure(track: Track, time_s: float) -> dict[str, Any]:
    """What frontend/dashboards/luminance.js draws."""
    recording = track.recording
    frame = frame_number(recording, track, time_s)
    start = max(min(frame - frame % RUN_FRAMES, track.frames - RUN_FRAMES), 0)
    fit = stored_fit(recording.speaker, "liu" + IMPORTED * track.method.endswith(IMPORTED))

    def work_out() -> list[Curves | None]:
        frames = load_track(track, ["time_s", "status", "lips"], start=start, stop=start + RUN_FRAMES)
        with recording.open_media() as media:
            return luminance_curves(media.pictures_from(frames["time_s"][0]), frames, fit)

    found, offset = _runs.get((track.fingerprint, start, fingerprint(fit)), work_out), frame - start
    if offset >= len(found) or (curves := found[offset]) is None:
        return {"curves": None, "note": _("This frame was not measured, so it has no curves.")}
    is_flat = not (curves.is_closed or len(curves.template))
    notes = [
        _("The closed-lips filter skips the template on this frame.") if curves.is_closed else "",
        _("The fit found no clear edge to the lower lip, so no template is used.") if is_flat else "",
        _("The round-lips detector finds round lips.") if curves.is_round else "",
        "" if fit else _("The fit is made from nearby frames alone. Run the method liu to fit it to the speaker."),
    ]
    values = {name: listed([value], 3)[0] for name, value in curves._asdict().items() if not name.startswith("is_")}
    return {"curves": values, "note": " ".join(filter(None, notes))}
