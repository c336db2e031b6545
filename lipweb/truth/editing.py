"""What the editor is shown of a frame, and what it sends back. It sees no method's contour."""

import json
from typing import Any

import numpy as np
from django.urls import reverse
from django.utils.translation import gettext as _

from analysis.corpus.views import Window, jpeg, mouth_window, whole_window
from analysis.errors import InputError
from analysis.evaluating.truth import CLOSED, Truth, checked_outline
from analysis.tracking.views import View
from lipweb.accounts.models import User
from lipweb.dashboards.parts import frame_at, frame_number
from lipweb.dashboards.wording import listed
from lipweb.truth.marks import WAITING, marks_of
from lipweb.truth.models import Mark

BOARD_SIZE = (900, 600)  # about ten pixels a millimetre


def window_of(mark: Mark) -> Window:
    """Close on the mouth, or the whole frame where no track has found it."""
    recording = mark.recording
    for track in recording.tracks.filter(frames__gt=0).defer("token_values").order_by("pk"):
        if (frame := frame_at(track, mark.time_s))["status"] == "ok":
            return mouth_window(frame, *BOARD_SIZE)
    return whole_window(recording.width or 2, recording.height or 2, BOARD_SIZE[0])


def picture_of(mark: Mark) -> bytes:
    with mark.recording.open_media() as media:
        return jpeg(window_of(mark).pixels(media.picture_at(mark.time_s)))


def editor_data(mark: Mark) -> dict[str, Any]:
    window, outline = window_of(mark), mark.truth.outline
    sample = marks_of(mark.recording.corpus).filter(origin=Mark.Origin.EDITOR)
    previous = sample.filter(pk__lt=mark.pk).last()
    return {
        "url": mark.get_absolute_url(),
        "picture": reverse("truth:picture", args=[mark.recording.corpus_id, mark.pk]),
        "previousUrl": previous and previous.get_absolute_url(),
        "source": str(mark),
        "size": [window.width, window.height],
        "view": list(window.view),
        "outline": [] if outline is None else listed(window.from_frame(outline)),
        "note": _note(mark),
        "done": max(sample.exclude(WAITING).count(), int(not sample.exists())),
        "total": max(sample.count(), 1),
    }


def _note(mark: Mark) -> str:
    if mark.state == Mark.State.SKIPPED:
        return _("This frame was skipped. You can mark it now.")
    if mark.state == Mark.State.WAITING or mark.outline:
        return ""
    if not mark.b:
        return _("This frame is marked as closed. Place points to change that.")
    return _("Imported as A %(a).1f and B %(b).1f %(unit)s. Place points to replace that.") % vars(mark)


def save_answer(mark: Mark, body: bytes, user: User) -> None:
    """The answer brings back the view that it was drawn in, as the track may have been redone meanwhile."""
    try:
        answer = json.loads(body)
        kind, view = answer["answer"], View(*map(float, answer["view"]))
        shown = window_of(mark)
        points = np.array(answer["outline"], float).reshape(-1, 2) - np.array([shown.width, shown.height]) / 2
        outline = view.to_frame(points)
    except (ValueError, TypeError, KeyError, OverflowError):
        raise InputError(_("The mark could not be read. Reload the page.")) from None
    if kind == "skipped":
        mark.truth, mark.state = Truth(CLOSED), Mark.State.SKIPPED
    elif kind == "closed":
        mark.truth = Truth(CLOSED)
    elif len(outline):
        mark.truth = Truth(checked_outline(outline, mark.recording.width or 0, mark.recording.height or 0))
    else:
        raise InputError(_("Place the points first, or say that the lips are closed."))
    mark.frame = frame_number(mark.recording, mark.recording.tracks.first(), mark.time_s)
    mark.origin, mark.marked_by = Mark.Origin.EDITOR, user
    mark.save()


def next_waiting(mark: Mark) -> Mark | None:
    waiting = marks_of(mark.recording.corpus).filter(WAITING)
    return waiting.filter(pk__gt=mark.pk).first() or waiting.first()
