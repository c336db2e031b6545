"""Tables with a row per frame or per vowel, written a recording at a time."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from analysis.corpus.records import Token
from analysis.corpus.summaries import TokenValue
from analysis.formats.tables import write_csv
from lipweb.corpora.models import Track
from lipweb.corpora.tracks import load_track
from lipweb.exports.selection import Selection

BLOCK_ROWS = 32_768
DECIMALS = 4
_VOWEL_FIELDS = [
    *((name, pa.float64()) for name in ("start_s", "end_s")),
    *((name, pa.string()) for name in ("label", "vowel", "viseme")),
    ("frame", pa.int32()),
    *((name, pa.float64()) for name in TokenValue._fields[1:]),
]


def vowels_csv(selection: Selection, path: Path) -> None:
    _write_csv(_vowel_tables(selection), path, selection.decimal_comma)


def vowels_parquet(selection: Selection, path: Path) -> None:
    _write_parquet(_vowel_tables(selection), path)


def frames_csv(selection: Selection, path: Path) -> None:
    _write_csv(_frame_tables(selection), path, selection.decimal_comma)


def frames_parquet(selection: Selection, path: Path) -> None:
    _write_parquet(_frame_tables(selection), path)


def _vowel_tables(selection: Selection) -> Iterator[pa.Table]:
    for track in selection:
        recording = track.recording
        rows = [
            (
                token.start_s,
                None if token.is_whole else token.end_s,
                token.label,
                token.vowel,
                token.viseme,
                *values[1:],
            )
            for token, values in zip(recording.tokens, track.token_values, strict=True)
        ]
        columns = {name: pa.array([row[i] for row in rows], kind) for i, (name, kind) in enumerate(_VOWEL_FIELDS)}
        speaker = recording.speaker
        more = {"sex": speaker.sex, "age_group": speaker.age_group, "machine_aligned": recording.machine_aligned}
        yield _with_context(columns, track, more)


def _frame_tables(selection: Selection) -> Iterator[pa.Table]:
    for track in selection:
        tokens = track.recording.tokens
        for start in range(0, track.frames, BLOCK_ROWS):
            frames = load_track(track, start=start, stop=start + BLOCK_ROWS)
            names = [name for name in frames.dtype.names or () if frames[name].ndim == 1]
            columns = {name: pa.array(np.ascontiguousarray(frames[name]), from_pandas=True) for name in names}
            yield _with_context({**columns, "vowel": pa.array(_vowels_at(tokens, frames["time_s"]))}, track, {})


def _vowels_at(tokens: list[Token], times_s: NDArray[Any]) -> NDArray[Any]:
    vowels = np.array(["", *(token.vowel for token in tokens)])
    ends_s = np.array([-math.inf, *(token.end_s for token in tokens)])
    begun = np.searchsorted([token.start_s for token in tokens], times_s, side="right")
    return np.where(times_s < ends_s[begun], vowels[begun], "")


def _with_context(columns: dict[str, pa.Array], track: Track, more: dict[str, Any]) -> pa.Table:
    recording, count = track.recording, len(columns["frame"])
    before = {"file": recording.path, "speaker": recording.speaker.name}
    after = {**more, "method": track.method, "synthetic": recording.corpus.is_synthetic}
    first, last = ({name: pa.repeat(value, count) for name, value in group.items()} for group in (before, after))
    return pa.table({**first, **columns, **last})


def _blocks(tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """Tables joined into larger ones, all with the first one's columns: a later version of a method may add some."""
    waiting: list[pa.Table] = []
    schema, rows = None, 0
    for table in tables:
        schema = schema or table.schema
        if table.schema != schema:
            table = pa.concat_tables([schema.empty_table(), table], promote_options="default").select(schema.names)
        waiting.append(table)
        if (rows := rows + len(table)) >= BLOCK_ROWS:
            yield pa.concat_tables(waiting)
            waiting, rows = [], 0
    if waiting:
        yield pa.concat_tables(waiting)


def _write_parquet(tables: Iterator[pa.Table], path: Path) -> None:
    blocks = _blocks(tables)
    first = next(blocks)
    with pq.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for block in blocks:
            writer.write_table(block)


def _write_csv(tables: Iterator[pa.Table], path: Path, decimal_comma: bool) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as out:
        for index, block in enumerate(_blocks(tables)):
            rows = zip(*map(_cells, block.columns), strict=True)
            write_csv(out, None if index else block.column_names, rows, decimal_comma=decimal_comma)


def _cells(column: pa.ChunkedArray) -> Any:
    if pa.types.is_floating(column.type):
        return column.to_numpy().astype(float).round(DECIMALS).tolist()
    if pa.types.is_boolean(column.type):
        return np.where(column.to_numpy(), "TRUE", "FALSE").tolist()  # as both R and Excel spell them
    return column.to_pylist()
