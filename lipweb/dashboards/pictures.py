"""A part of any recording as a file that browsers show: MP4 for a video and JPEG for a still."""

import re
import tempfile
from itertools import takewhile
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from analysis.corpus.views import jpeg
from analysis.formats.clips import SOUND_RATE_HZ, write_clip
from analysis.formats.media import open_media
from analysis.formats.sound import sound_blocks
from lipweb.corpora.models import Recording
from lipweb.dashboards.parts import Part
from lipweb.dashboards.recent import Recent

SAME_TIME_S = 1e-4
DECODING_THREADS = 2  # so that decoding runs beside encoding

_clips = Recent[bytes](24)  # of about 1 MB each


def part_response(request: HttpRequest, part: Part) -> HttpResponse:
    if part.recording.kind == "still":
        with part.recording.open_media() as media:
            return HttpResponse(jpeg(part.window.pixels(media.picture_at(0))), "image/jpeg")
    return _ranged(request, _clip(part), "video/mp4")


def _clip(part: Part) -> bytes:
    recording = part.recording
    key = (recording.sha256, recording.source.audio, *recording.reader_options.values(), part.index, part.window.view)
    return _clips.get(key, lambda: _convert(part))


def _convert(part: Part) -> bytes:
    start_s, last_s = float(part.times_s[0]), float(part.times_s[-1])
    sound = sound_blocks(sound_file(part.recording), SOUND_RATE_HZ, start_s=start_s)
    media = open_media(part.recording.location, threads=DECODING_THREADS, **part.recording.reader_options)
    with media, tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        pictures = takewhile(lambda seen: seen.time_s < last_s + SAME_TIME_S, media.pictures_from(start_s))
        path = Path(folder) / "part.mp4"
        write_clip(path, ((max(seen.time_s - start_s, 0), part.window.pixels(seen)) for seen in pictures), sound)
        return path.read_bytes()


def sound_file(recording: Recording) -> Path:
    return recording.corpus.locate(recording.source.audio) if recording.source.audio else recording.location


def _ranged(request: HttpRequest, content: bytes, content_type: str) -> HttpResponse:
    """Browsers seek only in a video whose server gives byte ranges."""
    asked = re.fullmatch(r"bytes=(\d{1,12})-(\d{0,12})", request.headers.get("Range", ""))
    if asked is None:
        return HttpResponse(content, content_type, headers={"Accept-Ranges": "bytes"})
    first, last = int(asked[1]), min(int(asked[2] or len(content)), len(content) - 1)
    if first > last:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{len(content)}"})
    headers = {"Accept-Ranges": "bytes", "Content-Range": f"bytes {first}-{last}/{len(content)}"}
    return HttpResponse(content[first : last + 1], content_type, status=206, headers=headers)
