"""The pipeline's frames as a Parquet file: a column per field, with points as lists of x, y, x, y..."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from analysis.errors import InputError

FORMAT_KEY, FORMAT_VERSION = b"lipweb.track_format", 1
GROUP_FRAMES = 4096  # so that a stretch of a long recording is read without the rest


def write_frames(frames: NDArray[Any], path: Path) -> None:
    columns = {name: _to_arrow(frames[name]) for name in frames.dtype.names or ()}
    table = pa.table(columns, metadata={FORMAT_KEY: str(FORMAT_VERSION)})
    pq.write_table(table, path, GROUP_FRAMES, use_dictionary=["status", "state"], write_statistics=False)


def read_frames(
    path: Path, columns: Sequence[str] | None = None, start: int = 0, stop: int | None = None
) -> NDArray[Any]:
    """Rows `start` to `stop` as a structured array."""
    with pq.ParquetFile(path, read_dictionary=["status", "state"]) as file:
        if int(file.metadata.metadata[FORMAT_KEY]) > FORMAT_VERSION:
            raise InputError("A newer lipweb made this track. Upgrade to open it.")
        start, stop, _ = slice(start, stop).indices(file.metadata.num_rows)
        groups = range(start // GROUP_FRAMES, -(-stop // GROUP_FRAMES))
        table = file.read_row_groups(groups, columns, use_threads=False)
    table = table.slice(start % GROUP_FRAMES, max(stop - start, 0))
    arrays = {name: _to_numpy(table[name].combine_chunks()) for name in table.column_names}
    frames = np.empty(len(table), [(name, array.dtype, array.shape[1:]) for name, array in arrays.items()])
    for name, array in arrays.items():
        frames[name] = array
    return frames


def _to_arrow(values: NDArray[Any]) -> Any:
    flat = pa.array(values.ravel())
    return flat if values.ndim == 1 else pa.FixedSizeListArray.from_arrays(flat, 2 * values.shape[1])


def _to_numpy(column: Any) -> NDArray[Any]:
    if pa.types.is_dictionary(column.type):
        return np.array(column.dictionary.to_pylist(), str)[column.indices.to_numpy()]
    if pa.types.is_fixed_size_list(column.type):
        return column.flatten().to_numpy().reshape(len(column), column.type.list_size // 2, 2)
    return column.to_numpy()
