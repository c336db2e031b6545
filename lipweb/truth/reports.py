"""An evaluation's tables and figures."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _

from analysis.evaluating.accuracy import AGREEMENT_SD, Comparison, Errors, Readings
from lipweb.dashboards.wording import listed
from lipweb.truth.evaluating import Row
from lipweb.truth.models import Evaluation

QUANTITIES = {"b": _("Aperture B, all frames"), "a": _("Width A, open lips"), "a_round": _("Width A, round lips")}
MAX_POINTS = 1500  # in one Bland-Altman plot; its lines use every frame
MAX_SPEAKERS = 40  # on the page; the CSV has all
HISTOGRAM_BINS = 60
BIN_WIDTHS_MM = (0.1, 0.25, 0.5, 1.0, 2.0, 5.0)


class Report:
    def __init__(self, evaluation: Evaluation) -> None:
        self.methods: list[str] = evaluation.methods
        self.rows = [Row._make(row) for row in evaluation.table]
        readings = np.array([row.readings for row in self.rows], float)
        columns = ("speaker", "viseme", "a_px", "b_px", "mm_per_px", "eye_width_px")
        self.comparison = Comparison(
            **{name: np.array([getattr(row, name) for row in self.rows]) for name in columns},
            methods={method: Readings(*readings[:, index].T) for index, method in enumerate(self.methods)},
            baseline=self.methods[0],
        )

    def errors(self, quantity: str, within: Any = True) -> list[tuple[str, Errors]]:
        return [(method, self.comparison.errors(method, quantity, within)) for method in self.methods]

    def grouped(self, by: str, quantity: str) -> list[tuple[str, list[tuple[str, Errors]]]]:
        """For each speaker or viseme that has frames for this quantity."""
        chosen = self.comparison.frames_for(quantity)
        groups = ((name, rows) for name, rows in self.comparison.groups(by) if (rows & chosen).any())
        return [(name, self.errors(quantity, rows)) for name, rows in islice(groups, MAX_SPEAKERS)]

    @cached_property
    def has_more_speakers(self) -> bool:
        return len(np.unique(self.comparison.speaker)) > MAX_SPEAKERS

    def paper_table(self, quantity: str) -> list[tuple[str, list[tuple[str, Errors]]]]:
        """The speakers, then all of them together under an empty name."""
        speakers = self.grouped("speaker", quantity)
        return [*(speakers if len(speakers) > 1 else []), ("", self.errors(quantity))]

    def detectors(self) -> list[dict[str, Any]]:
        return [
            {
                "method": method,
                "closed": self.comparison.closed_detection(method),
                "round": self.comparison.round_detection(method),
                "has_round_detector": self.comparison.has_round_detector(method),
            }
            for method in self.methods
        ]

    def figures(self, quantity: str) -> dict[str, Any]:
        """What frontend/truth/report.js draws. All methods share their axes."""
        found = [self.comparison.agreement_mm(method, quantity) for method in self.methods]
        means, differences = (np.concatenate([item[column] for item in found]) for column in (1, 2))
        if not len(means):
            return {"bins": []}
        edges = _bin_edges(differences)
        return {
            "bins": listed((edges[:-1] + edges[1:]) / 2),
            "meanRange": _padded(means),
            "errorRange": _padded(differences),
            "methods": [self._figure(method, *item, edges) for method, item in zip(self.methods, found, strict=True)],
        }

    def _figure(self, method: str, frames: Any, means: Any, differences: Any, edges: Any) -> dict[str, Any]:
        shown = np.random.default_rng(0).permutation(len(frames))[:MAX_POINTS]
        spread = AGREEMENT_SD * differences.std(ddof=1) if len(frames) > 1 else None
        return {
            "name": method,
            "counts": np.histogram(differences.clip(edges[0], edges[-1]), edges)[0].tolist(),
            "means": listed(means[shown]),
            "differences": listed(differences[shown]),
            "frames": [(self.rows[index].recording_id, self.rows[index].time_s) for index in frames[shown]],
            "limits": [] if spread is None else listed(differences.mean() + np.array([0, -spread, spread])),
        }

    def summary_rows(self) -> Iterator[list[Any]]:
        """Under the header: quantity, by, group, method, and the fields of `Errors`."""
        groups = [
            ("all", "", True),
            *((by, *item) for by in ("speaker", "viseme") for item in self.comparison.groups(by)),
        ]
        for quantity in QUANTITIES:
            for by, name, rows in groups:
                for method, errors in self.errors(quantity, rows):
                    yield [quantity, by, name, method, *(round(value, 4) for value in errors)]

    def frame_rows(self) -> Iterator[list[Any]]:
        """Under the header: the fields of `Row` from `path` to `eye_width_px`, method, and the fields of `Readings`."""
        for row in self.rows:
            for method, readings in zip(self.methods, row.readings, strict=True):
                yield [*row[1:-1], method, *readings]


def _bin_edges(errors_mm: Any) -> Any:
    """Bins of a round width, one centred on zero. The outermost take what lies beyond them."""
    low, high = np.percentile(errors_mm, [0.5, 99.5])
    low, high = min(low, -1), max(high, 1)
    width = next(
        (size for size in BIN_WIDTHS_MM if (high - low) / size <= HISTOGRAM_BINS), (high - low) / HISTOGRAM_BINS
    )
    return (np.arange(np.floor(low / width) - 1, np.ceil(high / width) + 3) - 0.5) * width


def _padded(values: Any) -> Any:
    margin = 0.05 * np.ptp(values) + 0.5
    return listed([values.min() - margin, values.max() + margin])
