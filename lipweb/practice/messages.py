"""What the socket sends to the browser. docs/live-protocol.md describes it."""

from dataclasses import asdict
from typing import Any

import numpy as np

from analysis.coaching.coach import Coach, Feedback
from analysis.pipeline.records import Measurement, Request


def state(coach: Coach, trials: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "type": "state",
        "phase": coach.phase,
        "step": coach.position.step,
        "calibrated": coach.calibration is not None,
        "refusal": coach.refusal,
        "targets": {group: asdict(target) for group, target in coach.targets.items()},
        "trials": trials,
    }


def result(number: int, measured: Measurement, feedback: Feedback, request: Request) -> dict[str, Any]:
    message = {
        "type": "result",
        "number": number,
        "crop": request._asdict(),
        "status": measured.status,
        "say": feedback.say,
        "progress": round(feedback.progress, 2),
        "matched": feedback.matched,
    }
    if sample := feedback.sample:
        message["seen"] = {
            "mm": (round(float(measured.a_mm), 2), round(float(measured.b_mm), 2)),
            "shape": [round(value, 3) for value in sample.shape],
            "pose": [round(value, 1) for value in sample.pose],
            "contour": np.rint(sample.contour.ravel() * 1000).astype(int).tolist(),
        }
    return message
