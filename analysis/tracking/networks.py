"""MediaPipe's face networks, cut into parts that run alone on LiteRT.

The weights are read from the installed `mediapipe` package, which is never imported here: that would take a second.
"""

import os
import threading
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from analysis.arrays import Floats, Image

if TYPE_CHECKING:
    from analysis.tracking.cutting import Model

DETECTOR_FILES = {
    "near": "face_detection/face_detection_short_range.tflite",
    "far": "face_detection/face_detection_full_range_sparse.tflite",
}
MESH_FILE = "face_landmark/face_landmark_with_attention.tflite"
FEATURES = "p_re_lu_3"  # stride 4, 32 channels: what the lip and eye branches read
# Widths and heights of the mouth crop. The first holds most mouths, at half the cost; the second a wide-open one.
STEM_SIZES = {"small_stem": (72, 48), "stem": (96, 80)}

USUAL_LEVEL = 100  # pictures whose brightest channel averages less than this are brightened to it
MOST_GAIN = 6

# name: (input tensor, output tensors)
PARTS = {
    "mesh": ("input_1", ("output_mesh", "conv_faceflag", FEATURES)),
    **dict.fromkeys(STEM_SIZES, ("input_1", (FEATURES,))),
    "lips": ("transform_tensor_bilinear_v2", ("conv_lips",)),
    "right_eye": ("transform_tensor_bilinear_v2_1", ("conv_left_eye", "conv_left_iris")),
    "left_eye": ("transform_tensor_bilinear_v2_2", ("conv_right_eye", "conv_right_iris")),
}

Network = Callable[[Floats], list[Floats]]
_this_thread = threading.local()
_loading = threading.Lock()


def network(name: str) -> Network:
    """This thread's own copy of one of `DETECTOR_FILES` or `PARTS`: interpreters are not thread-safe."""
    loaded = _this_thread.__dict__
    if name not in loaded:
        loaded[name] = _load(name)
    return loaded[name]  # type: ignore[no-any-return]


def light_level(pixels: Image) -> float:
    """The mean of the brightest channel, from 0 to 255."""
    return float(max(cv2.mean(pixels)))


def brightened(pixels: Image, level: float | None = None) -> Floats:
    """Pixels from 0 to 1, as the networks take them. They lose the lips in dim light, so that is made up for."""
    gain = min(max(USUAL_LEVEL / max(level or light_level(pixels), 1), 1), MOST_GAIN)
    return np.multiply(pixels if gain == 1 else cv2.convertScaleAbs(pixels, alpha=gain), 1 / 255, dtype=np.float32)


def warm_up() -> None:
    """Loads this thread's networks now, rather than on its first frame."""
    for name in (*DETECTOR_FILES, *PARTS):
        network(name)


@cache
def branch_landmarks() -> dict[str, list[int]]:
    """The mesh indices of the points that each branch gives, in its own order."""
    subsets = (options.get("subset_idxs") for options in _mesh_model().custom_options())
    return dict(zip(("lips", "right_eye", "left_eye"), filter(None, subsets), strict=True))


@cache
def _swallow_greeting() -> None:
    """LiteRT announces its CPU back end on standard error, once per process, and has no setting to stop that."""
    from ai_edge_litert.interpreter import Interpreter

    stderr, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        Interpreter(model_content=_model_bytes("near"), num_threads=1).allocate_tensors()
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
        os.close(nowhere)


def _load(name: str) -> Network:
    from ai_edge_litert.interpreter import Interpreter

    with _loading:
        _swallow_greeting()
        model = _model_bytes(name)
    interpreter = Interpreter(model_content=model, num_threads=1)
    source = interpreter.get_input_details()[0]["index"]
    if name in STEM_SIZES:
        width, height = STEM_SIZES[name]
        interpreter.resize_tensor_input(source, [1, height, width, 3])
    interpreter.allocate_tensors()
    results = [output["index"] for output in interpreter.get_output_details()]

    def run(values: Floats) -> list[Floats]:
        interpreter.set_tensor(source, values[np.newaxis])
        interpreter.invoke()
        return [interpreter.get_tensor(index)[0] for index in results]

    return run


def _read(file: str) -> bytes:
    spec = find_spec("mediapipe")
    assert spec and spec.origin, "mediapipe is not installed"
    return (Path(spec.origin).parent / "modules" / file).read_bytes()


@cache
def _mesh_model() -> "Model":
    from analysis.tracking.cutting import Model

    return Model(_read(MESH_FILE))


@cache
def _model_bytes(name: str) -> bytes:
    return _read(DETECTOR_FILES[name]) if name in DETECTOR_FILES else _mesh_model().cut(*PARTS[name])
