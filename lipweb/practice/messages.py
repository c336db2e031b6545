"""What the socket sends to the browser. docs/live-protocol.md describes it."""

from dataclasses import asdict
from typing import Any

import numpy as np

from analysis.coaching.coach import Coach, Feedback
from analysis.coaching.samples import Sample
from analysis.pipeline.records import Measurement, Request


def state(coach: Coach, trials: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "type": "state",
        "phase": coach.phase,
        "step": coach.position.step,
        "resting_width_mm": round(coach.calibration.resting_width_mm, 1) if coach.calibration else None,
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
    return {**message, "seen": seen(measured, feedback.sample)} if feedback.sample else message


def seen(measured: Measurement, sample: Sample) -> dict[str, Any]:
    return {
        "mm": (round(float(measured.a_mm), 2), round(float(measured.b_mm), 2)),
        "shape": [round(value, 3) for value in sample.shape],
        "pose": [round(value, 1) for value in sample.pose],
        "contour": np.rint(sample.contour.ravel() * 1000).astype(int).tolist(),
    }
