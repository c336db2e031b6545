"""Praat TextGrids: long, short and chronological text forms.

Praat reads a text file as a run of numbers and quoted strings and skips all else, so one reader serves every form.
"""

import math
import re
from collections.abc import Iterator, Sequence

from analysis.errors import InputError
from analysis.formats.annotations.records import Interval, Tier

_TOKEN = re.compile(
    r"(?:[\s=:]+|[A-Za-z_]\w*|![^\n]*|\[[\d ]*\])*+"  # field names, comments and indices
    r'(?:"(?P<string>[^"]*(?:""[^"]*)*)"'
    r"|(?P<number>[-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?)"
    r"|.|$)"
)
_CHRONOLOGICAL = "Praat chronological TextGrid text file"
_CURE = "Open it in Praat and save it again as a text file."


class _Tokens:
    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = (match for match in _TOKEN.finditer(text) if match.lastgroup)
        self._next = next(self._matches, None)

    def remain(self) -> bool:
        return self._next is not None

    def error(self, expected: str) -> InputError:
        if self._next is None:
            return InputError("The TextGrid stops before its last label. Copy the whole file again.")
        kind = self._next.lastgroup or 0
        line = self._text.count("\n", 0, self._next.start(kind)) + 1
        return InputError(f"Line {line}: expected {expected}, found {self._next[kind][:40]!r}. {_CURE}")

    def _take(self, kind: str) -> str:
        if self._next is None or self._next.lastgroup != kind:
            raise self.error(f"a {kind}")
        value, self._next = self._next[kind], next(self._matches, None)
        return value

    def string(self) -> str:
        return self._take("string").replace('""', '"')

    def number(self) -> float:
        value = float(self._take("number").replace(",", ".")) + 0.0  # adding zero turns -0 into 0
        if math.isinf(value):
            raise InputError(f"The TextGrid holds a number that is too large. {_CURE}")
        return value

    def skip_domain(self) -> None:
        self.number()
        self.number()


def is_textgrid(text: str) -> bool:
    return '"ooTextFile' in text[:200] or _CHRONOLOGICAL in text[:200]


def read_textgrid(text: str) -> list[Tier]:
    tokens = _Tokens(text)
    if tokens.string() == _CHRONOLOGICAL:
        return _read_chronological(tokens)
    if (kind := tokens.string()) != "TextGrid":
        raise InputError(f"This Praat file holds a {kind[:40]!r}, not a TextGrid.")
    tokens.skip_domain()
    tiers = []
    for _ in range(int(tokens.number()) if tokens.remain() or "<absent>" not in text else 0):
        tier = _read_tier_head(tokens)
        tier.intervals.extend(_read_interval(tokens, tier) for _ in range(int(tokens.number())))
        tiers.append(tier)
    if tokens.remain():
        raise tokens.error("the end of the file")
    return tiers


def _read_chronological(tokens: _Tokens) -> list[Tier]:
    tokens.skip_domain()
    tiers = [_read_tier_head(tokens) for _ in range(int(tokens.number()))]
    while tokens.remain():
        number = int(tokens.number())
        if not 1 <= number <= len(tiers):
            raise InputError(f"A label is on tier {number}, but the TextGrid has {len(tiers)} tiers. {_CURE}")
        tiers[number - 1].intervals.append(_read_interval(tokens, tiers[number - 1]))
    return tiers


def _read_tier_head(tokens: _Tokens) -> Tier:
    kind, name = tokens.string(), tokens.string()
    if kind not in ("IntervalTier", "TextTier"):
        raise InputError(f"Unknown kind of tier {kind[:40]!r}. {_CURE}")
    tokens.skip_domain()
    return Tier(name, [], is_points=kind == "TextTier")


def _read_interval(tokens: _Tokens, tier: Tier) -> Interval:
    start_s = tokens.number()
    return Interval(start_s, start_s if tier.is_points else tokens.number(), tokens.string())


def format_textgrid(tiers: Sequence[Tier], *, duration_s: float = 0.0) -> str:
    """A TextGrid in the long text form, at least `duration_s` long.

    Praat's intervals must tile their tier, so gaps are filled with blanks and an overlap is cut from the later label.
    """
    intervals = [interval for tier in tiers for interval in tier.intervals]
    start_s = float(min([0.0, *(interval.start_s for interval in intervals)]))
    end_s = float(max([duration_s, *(interval.end_s for interval in intervals)])) or 1.0  # Praat refuses no duration
    domain = [f"xmin = {start_s!r}", f"xmax = {end_s!r}"]
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *domain, "tiers? <exists>"]
    lines += [f"size = {len(tiers)}", "item []:"]
    for number, tier in enumerate(tiers, 1):
        head = [f'class = "{"TextTier" if tier.is_points else "IntervalTier"}"', f"name = {_quoted(tier.name)}"]
        body = _point_lines(tier) if tier.is_points else _interval_lines(_tiled(tier, start_s, end_s))
        lines += [f"    item [{number}]:", *(f"        {line}" for line in [*head, *domain, *body])]
    return "\n".join(lines) + "\n"


def _tiled(tier: Tier, reached_s: float, last_s: float) -> list[Interval]:
    tiles = []
    for start_s, end_s, label in sorted(tier.intervals):
        start_s = max(float(start_s), reached_s)
        if end_s <= start_s:
            continue
        if start_s > reached_s:
            tiles.append(Interval(reached_s, start_s, ""))
        reached_s = float(end_s)
        tiles.append(Interval(start_s, reached_s, label))
    return [*tiles, Interval(reached_s, last_s, "")] if reached_s < last_s else tiles


def _interval_lines(intervals: list[Interval]) -> Iterator[str]:
    yield f"intervals: size = {len(intervals)}"
    for number, (start_s, end_s, label) in enumerate(intervals, 1):
        yield f"intervals [{number}]:"
        yield from (f"    xmin = {start_s!r}", f"    xmax = {end_s!r}", f"    text = {_quoted(label)}")


def _point_lines(tier: Tier) -> Iterator[str]:
    yield f"points: size = {len(tier.intervals)}"
    for number, (time_s, _, label) in enumerate(sorted(tier.intervals), 1):
        yield from (f"points [{number}]:", f"    number = {float(time_s)!r}", f"    mark = {_quoted(label)}")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
