"""What the socket sends to the browser. docs/live-protocol.md describes it."""

from dataclasses import asdict
from typing import Any

import numpy as np

from analysis.coaching.coach import Coach, Feedback, Phase
from analysis.coaching.feedback import Level
from analysis.coaching.samples import Sample
from analysis.coaching.trials import Outcome
from analysis.pipeline.records import Measurement, Request

UNTOLD = {"outcome": "untold", "cue": "", "a": None, "b": None}


def state(coach: Coach, trials: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "type": "state",
        "phase": coach.phase,
        "step": coach.position.step,
        "resting_width_mm": round(coach.calibration.resting_width_mm, 1) if coach.calibration else None,
        "steps": [step.ipa for step in coach.plan.steps],
        "level": coach.plan.level,
        "resting_width": coach.calibration.measured_width if coach.calibration else None,
        "refusal": coach.refusal,
        "targets": {group: asdict(target) for group, target in coach.targets.items()},
        "trials": trials,
    }


def learners_state(whole: dict[str, Any]) -> dict[str, Any]:
    """What the feedback level withholds is never sent. A trial that was not seen says nothing of the shape."""
    level = whole["level"]
    trials = [
        trial if level.tells(number) or trial["outcome"] == Outcome.UNMEASURED else {**trial, **UNTOLD}
        for number, trial in enumerate(whole["trials"])
    ]
    return {**whole, "trials": trials, "targets": {} if level == Level.NONE else whole["targets"]}


def learners_result(whole: dict[str, Any], coach: Coach) -> dict[str, Any]:
    """The contour is for live feedback, and for the camera check."""
    if coach.plan.level == Level.LIVE or coach.phase == Phase.WAITING:
        return whole
    return {key: value for key, value in whole.items() if key != "seen"}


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
