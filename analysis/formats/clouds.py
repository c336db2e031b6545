"""Point clouds (PLY and PCD) and 16-bit depth images."""

import io
import struct
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from numpy.typing import NDArray
from PIL import Image as Pillow

from analysis.arrays import Floats
from analysis.errors import InputError
from analysis.formats.geometry import Geometry
from analysis.formats.media import open_file

MAX_POINTS = 5_000_000  # a depth camera gives about a million
MAX_CLOUD_BYTES = 500_000_000
MAX_HEADER_LINES = 1000
_PLY_TYPES = {
    **{"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"},
    **{"float": "f4", "double": "f8"},
}
_PLY_ORDERS: dict[str, Any] = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
Table = NDArray[np.void]


class Cloud(NamedTuple):
    points: Floats  # (n, 3), in the file's own unit
    colours: NDArray[np.uint8] | None  # (n, 3) RGB


def read_cloud(path: Path) -> Cloud:
    """Without the points that the sensor could not measure."""
    with open_file(path) as file:
        data = file.read(MAX_CLOUD_BYTES + 1).removeprefix(b"\xef\xbb\xbf")
    if len(data) > MAX_CLOUD_BYTES:
        raise InputError(f"the cloud is over {MAX_CLOUD_BYTES // 10**6} MB; crop it to the face")
    try:
        table = (_read_ply if data[:3].lower() == b"ply" else _read_pcd)(io.BytesIO(data))
        points = structured_to_unstructured(table[["x", "y", "z"]], np.float64).reshape(len(table), 3)
    except InputError:
        raise
    except (ValueError, KeyError, IndexError, TypeError, struct.error) as error:
        raise InputError("not a PLY or PCD cloud with x, y and z, or it is cut short") from error
    valid = np.isfinite(points).all(axis=1) & points.any(axis=1)
    colours = _colours(table)
    return Cloud(points[valid], None if colours is None else colours[valid])


def read_depth(path: Path) -> Floats:
    """Distances from the camera, which sensors store in millimetres. 0 marks no reading."""
    try:
        with open_file(path) as file, Pillow.open(file, formats=("PNG", "TIFF", "PPM")) as image:
            Geometry(*image.size)  # refuses an oversized picture before it is decoded
            if not image.mode.startswith("I"):
                raise InputError("the depth image is not 16-bit grey; save the sensor's own values")
            return np.asarray(image, np.float32)
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, Pillow.DecompressionBombError) as error:
        raise InputError("the depth image is damaged") from error


def _header(file: io.BytesIO, last: str) -> list[list[str]]:
    lines = []
    for _ in range(MAX_HEADER_LINES):
        if words := file.readline().decode("latin-1").lower().split():
            lines.append(words)
            if words[0] == last:
                return lines
    raise ValueError("no end to the header")


def _read_ply(file: io.BytesIO) -> Table:
    lines = _header(file, "end_header")
    encoding = {words[0]: words for words in lines}["format"][1]
    elements: list[tuple[str, int, list[list[str]]]] = []
    for keyword, *rest in lines:
        if keyword == "element":
            elements.append((rest[0], int(rest[1]), []))
        elif keyword == "property":
            elements[-1][2].append(rest)
    for element, count, properties in elements:
        fields = [(name, _PLY_TYPES.get(kind, kind)) for kind, name in properties]
        table = _rows(file, np.dtype(fields).newbyteorder(_PLY_ORDERS[encoding]), count, encoding == "ascii")
        if element == "vertex":
            return table
    raise ValueError("no vertices")


def _read_pcd(file: io.BytesIO) -> Table:
    head = {keyword: rest for keyword, *rest in _header(file, "data")}
    names = [f"_{index}" if name == "_" else name for index, name in enumerate(head["fields"])]
    repeats = [int(repeat) for repeat in head.get("count", ["1"] * len(names))]
    kinds = [f"<{kind}{size}" for kind, size in zip(head["type"], head["size"], strict=True)]
    dtype = np.dtype([(n, k, (r,) * (r > 1)) for n, k, r in zip(names, kinds, repeats, strict=True)])
    count = int(head["points"][0]) if "points" in head else int(head["width"][0]) * int(head["height"][0])
    if head["data"] != ["binary_compressed"]:
        return _rows(file, dtype, count, head["data"] == ["ascii"])
    packed_bytes, _ = struct.unpack("<II", file.read(8))
    table = np.empty(_checked(count, dtype), dtype)
    columns = io.BytesIO(_unpack_lzf(file.read(packed_bytes), table.nbytes))  # stored one field after another
    for name in names:
        table[name] = np.frombuffer(columns.read(table[name].nbytes), dtype[name])
    return table


def _checked(count: int, dtype: np.dtype[Any]) -> int:
    if not 0 <= count <= MAX_POINTS or count * dtype.itemsize > MAX_CLOUD_BYTES:
        raise InputError(f"the cloud has over {MAX_POINTS:,} points, or too much data; crop it to the face")
    return count


def _rows(file: io.BytesIO, dtype: np.dtype[Any], count: int, is_text: bool) -> Table:
    if not is_text:
        return np.frombuffer(file.read(_checked(count, dtype) * dtype.itemsize), dtype, count)
    with warnings.catch_warnings(action="ignore"):  # about blank lines
        table = np.loadtxt(file, dtype, max_rows=_checked(count, dtype), ndmin=1)
    if len(table) < count:
        raise ValueError("cut short")
    return table


def _unpack_lzf(data: bytes, size: int) -> bytes:
    """LZF alternates runs of literal bytes with references back into what has been unpacked."""
    out, at = bytearray(), 0
    while at < len(data) and len(out) < size:
        control, at = data[at], at + 1
        if control < 32:
            out += data[at : at + control + 1]
            at += control + 1
            continue
        length = control >> 5
        if length == 7:
            length, at = length + data[at], at + 1
        back, at = ((control & 31) << 8) + data[at] + 1, at + 1
        if back > len(out):
            raise ValueError("a reference before the start")
        repeated = out[len(out) - back :][: length + 2]
        out += (repeated * (length // back + 2))[: length + 2]
    return bytes(out)


def _colours(table: Table) -> NDArray[np.uint8] | None:
    names = table.dtype.names or ()
    if {"red", "green", "blue"} <= {*names}:
        values = structured_to_unstructured(table[["red", "green", "blue"]])
        return np.asarray(values * 255 if values.dtype.kind == "f" and values.max(initial=0) <= 1 else values, np.uint8)
    for name in {"rgb", "rgba"} & {*names}:
        if table.dtype[name].itemsize == 4:
            return np.ascontiguousarray(table[name]).view(np.uint8).reshape(-1, 4)[:, 2::-1]
    return None
