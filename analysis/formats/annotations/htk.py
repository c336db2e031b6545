"""Label files with fields between spaces: HTK lab and MLF, HTS, GRID align, TIMIT and xlabel (Festival)."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from analysis.errors import InputError
from analysis.formats.annotations.records import Interval, NoTimesError, Tier
from analysis.formats.tables import parse_number

Lines = list[tuple[int, str]]

_TIME = r"-?\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?"
_TIMED = re.compile(rf"({_TIME})\s+({_TIME})(?:\s+(.*))?")
_SCORE = re.compile(r"[-+]?\d*\.\d+(?:[eE][-+]?\d+)?|-\d+")
_FIELD = re.compile(r'"([^"\s][^"]*)"(?!\S)|(\S+)')
_CONTEXT = re.compile(r"[^-+\s]+-([^-+\s]+)\+\S+")  # a triphone, or an HTS full-context label
_LATER_STATE = re.compile(r"\S+\[(?:[3-9]|\d\d)\]")  # HTK numbers a model's states from 2
_OCTAL = re.compile(r"(?:\\[0-3][0-7]{2})+")


def is_mlf(text: str) -> bool:
    return text.lstrip().startswith("#!MLF!#")


def _numbered_lines(text: str) -> Lines:
    return [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def read_lab(text: str, *, levels: bool) -> list[Tier]:
    """Tiers in the file's own time unit. With `levels`, further names on a line are HTK's higher levels."""
    lines = _numbered_lines(text)
    contents = [line for _, line in lines]
    if "#" in contents[:20]:
        return _read_xlabel(lines[contents.index("#") + 1 :])
    return _read_lines(lines, levels)


def read_mlf(text: str) -> dict[str, list[Tier]]:
    """The tiers of each entry in the file's own time unit, by the entry's path without wildcards or extension."""
    entries: dict[str, Lines] = {}
    current: Lines | None = None
    for number, line in _numbered_lines(text)[1:]:
        if line == "." or is_mlf(line):
            current = None
        elif current is None or re.fullmatch(r'"[^"]+\.(lab|rec)"', line):
            if not re.fullmatch(r'"[^"]+"', line):
                raise InputError(f"Line {number}: expected a file name in quotes, found {line[:40]!r}.")
            parts = [part for part in PurePosixPath(line[1:-1].replace("\\", "/")).parts if part not in ("*", "/")]
            current = entries["/".join(parts).rsplit(".", 1)[0]] = []
        else:
            current.append((number, line))
    return {name: _read_lines(lines, levels=True) for name, lines in entries.items() if lines}


def _timed_lines(lines: Lines) -> Iterator[Interval]:
    if not any(_TIMED.fullmatch(line) for _, line in lines):
        raise NoTimesError
    started = False
    for number, line in lines:
        if line == "///":  # alternative transcriptions follow; the first is the best
            return
        if match := _TIMED.fullmatch(line):
            started = True
            start, end = (parse_number(time, line=number, decimal_comma=True) for time in match.group(1, 2))
            yield Interval(start, end, match[3] or "")
        elif line[0].isdigit() or (started and line != "." and line[0] not in "#;"):
            raise InputError(f"Line {number}: expected a start time, an end time and a label, found {line[:40]!r}.")


def _read_lines(lines: Lines, levels: bool) -> list[Tier]:
    if not levels:
        return [Tier("labels", list(_timed_lines(lines)))]
    found: list[list[Interval]] = []
    for start, end, rest in _timed_lines(lines):
        names = _names(rest)
        found.extend([] for _ in range(len(names) - len(found)))
        for level, intervals in enumerate(found):
            if level < len(names) and not (intervals and _LATER_STATE.fullmatch(names[level])):
                intervals.append(Interval(start, end, _phone(names[level])))
            else:  # a label of a higher level lasts until the next one
                intervals[-1] = intervals[-1]._replace(end_s=end)
    return [Tier(f"level {level}" if level > 1 else "labels", intervals) for level, intervals in enumerate(found, 1)]


def _names(rest: str) -> list[str]:
    """A line's labels, lowest level first, without their scores or the comment."""
    fields = [quoted or bare for quoted, bare in _FIELD.findall(re.split(r"\s;", rest)[0])] or [""]
    return [_OCTAL.sub(_unescape, name) for name in (fields[0], *_without_scores(fields[1:]))]


def _without_scores(fields: Iterable[str]) -> Iterator[str]:
    return (field for field in fields if not _SCORE.fullmatch(field))


def _unescape(match: re.Match[str]) -> str:
    """HTK writes each byte outside ASCII as a backslash and three octal digits."""
    return bytes(int(digits, 8) for digits in match.group().split("\\")[1:]).decode(errors="replace")


def _phone(name: str) -> str:
    match = _CONTEXT.fullmatch(name)
    return match[1] if match else name


def _read_xlabel(lines: Lines) -> list[Tier]:
    """Each line gives an end time, a colour and a label."""
    intervals: list[Interval] = []
    for number, line in lines:
        match = _TIMED.fullmatch(line)
        if match is None:
            raise InputError(f"Line {number}: expected an end time, a colour and a label, found {line[:40]!r}.")
        end = parse_number(match[1], line=number, decimal_comma=True)
        intervals.append(Interval(intervals[-1].end_s if intervals else 0.0, end, match[3] or ""))
    return [Tier("labels", intervals)]
