"""The tracks that an export covers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from lipweb.corpora.models import Corpus, Track


def tracks_for(corpus: Corpus, method: str, speaker: str = "", recording: int | None = None) -> QuerySet[Track]:
    tracks = Track.objects.filter(recording__corpus=corpus, method=method, frames__gt=0)
    if speaker:
        tracks = tracks.filter(recording__speaker__name=speaker)
    return tracks.filter(recording=recording) if recording else tracks


@dataclass(frozen=True)
class Selection:
    corpus: Corpus
    tracks: QuerySet[Track]
    report: Callable[[float], None]  # the fraction done
    decimal_comma: bool = False

    def __iter__(self) -> Iterator[Track]:
        """In order of path, one in memory at a time."""
        ids = list(self.tracks.order_by("recording__path").values_list("pk", flat=True))
        for done, pk in enumerate(ids):
            self.report(done / len(ids))
            if track := Track.objects.select_related("recording__speaker").filter(pk=pk).first():
                track.recording.corpus = self.corpus
                yield track
