"""One speaker over time."""

from analysis.pipeline.records import Measurement, Request, Status
from analysis.pipeline.speaker import METHOD_VERSION, Pipeline
from analysis.pipeline.tracks import Track, measure, measure_blocks
from analysis.tracking.networks import warm_up

__all__ = [
    "METHOD_VERSION",
    "Measurement",
    "Pipeline",
    "Request",
    "Status",
    "Track",
    "measure",
    "measure_blocks",
    "warm_up",
]
