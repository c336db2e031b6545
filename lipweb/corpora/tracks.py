"""The store of frame tracks: a row that sums each up, and a columnar file with its frames."""

import hashlib
import json
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from django.db import transaction
from numpy.typing import NDArray

from lipweb.corpora.models import Corpus, Recording, Track

TOKEN_COLUMNS = ("time_s", "status", "a_mm", "b_mm", "raw_a_mm", "raw_b_mm")
TOKEN_DECIMALS = 4


def load_track(
    track: Track, columns: Sequence[str] | None = None, *, start: int = 0, stop: int | None = None
) -> NDArray[Any]:
    """The frames as the pipeline gave them. Name the columns and frames that you need, for speed."""
    from lipweb.corpora.track_files import read_frames

    return read_frames(track.location, columns, start, stop)


def write_draft(frames: NDArray[Any], folder: Path) -> Path:
    from lipweb.corpora.track_files import write_frames

    write_frames(frames, draft := folder / "track.parquet")
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    return draft


def save_track(track: Track, frames: NDArray[Any], draft: Path) -> None:
    """Fill in the row and move its file into place. Call it in a transaction. The file of an older track goes after."""
    from analysis.corpus.summaries import count_statuses

    if older := track.recording.tracks.filter(method=track.method).first():
        track.pk = older.pk
        if older.fingerprint != track.fingerprint:
            transaction.on_commit(partial(older.location.unlink, missing_ok=True))
    track.status_counts = count_statuses(frames)
    track.frames, track.measured_frames = len(frames), track.status_counts.get("ok", 0)
    track.token_values = _token_rows(frames, track.recording)
    track.save()
    track.location.parent.mkdir(exist_ok=True)
    draft.replace(track.location)


def refresh_token_values(recording: Recording) -> None:
    for track in recording.tracks.all():
        track.token_values = _token_rows(load_track(track, TOKEN_COLUMNS), recording)
        track.save(update_fields=["token_values"])


def remove_unused(corpus: Corpus) -> None:
    """Delete the files of tracks that are gone. Only a job that has the corpus's turn may call this."""
    present = set(corpus.folder.glob("tracks/*.parquet"))
    rows = Track.objects.filter(recording__corpus=corpus).values_list("recording_id", "fingerprint")
    used = {Track.file_name(*row) for row in rows}
    for location in present:
        if location.name not in used:
            location.unlink()


def fingerprint(*parts: Any) -> str:
    """A short digest of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _token_rows(frames: NDArray[Any], recording: Recording) -> list[list[Any]]:
    from analysis.corpus.summaries import TokenValue, token_values

    tokens = recording.tokens
    unmeasured = [None] * len(TokenValue._fields)
    return [
        [token.vowel, *([round(number, TOKEN_DECIMALS) for number in value] if value else unmeasured)]
        for token, value in zip(tokens, token_values(frames, tokens), strict=True)
    ]
