"""Named arrays and a JSON header in one NumPy `.npz` file. Reading one runs no code."""

import json
import os
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.errors import InputError
from analysis.formats.media import open_file

Arrays = dict[str, NDArray[Any]]
HEADER = "header.json"
MAX_UNPACKED_BYTES = 2_000_000_000  # some 40 hours of one recording


def write_archive(path: Path, kind: str, version: int, header: dict[str, Any], arrays: Arrays) -> None:
    """The file appears whole or not at all, and only its owner may read it."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.touch(0o600)
        with draft.open("wb") as file:
            text = json.dumps({"kind": kind, "format": version, **header})
            np.savez(file, allow_pickle=False, **{HEADER: np.frombuffer(text.encode(), np.uint8)}, **arrays)
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_archive(path: Path, kind: str, version: int) -> tuple[dict[str, Any], Arrays]:
    """Refuses another kind of file, and a format later than `version`."""
    with open_file(path) as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                assert archive.zip is not None
                if sum(entry.file_size for entry in archive.zip.infolist()) > MAX_UNPACKED_BYTES:
                    raise ValueError("too large")
                arrays = dict(archive)
            header = json.loads(arrays.pop(HEADER).tobytes())
            if header["kind"] != kind:
                raise ValueError("another kind")
            is_later = header["format"] > version
        except (ValueError, KeyError, TypeError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"not a {kind} file, or it is damaged") from error
    if is_later:
        raise InputError(f"a later release of lipweb made this {kind} file; upgrade to open it")
    return header, arrays


def nested(**parts: Arrays) -> Arrays:
    return {f"{prefix}/{name}": array for prefix, arrays in parts.items() for name, array in arrays.items()}


def part(arrays: Arrays, prefix: str) -> Arrays:
    """The inverse of `nested`, for one part."""
    return {name.removeprefix(f"{prefix}/"): array for name, array in arrays.items() if name.startswith(f"{prefix}/")}
