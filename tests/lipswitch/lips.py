"""Scripts of lip movements, and the measurements that they would give. Benchmarks use them too."""

import random
from collections import Counter

from analysis.pipeline import Measurement, Status
from analysis.switching.switch import Ending, Phase, Switch
from analysis.synthetic import REST, Segment, Shape, shape_at

EYE_WIDTH_MM = 89.0
OPEN_MM = 12.0


def script(*durations_s, open_mm=OPEN_MM, rest=REST):
    """Closed, open, closed and so on, for these times."""
    return [Segment("", Shape(36, open_mm) if index % 2 else rest, time_s) for index, time_s in enumerate(durations_s)]


def spell(code, rules, errors_s=None, **shapes):
    """The start gesture, the code and the confirmation. `errors_s` moves each boundary of the slots."""
    closed, opened = script(0, 0, **shapes)
    errors_s = errors_s or [0] * (len(code) + 1)
    slots = [
        (opened if is_open else closed)._replace(duration_s=rules.slot_s + errors_s[index + 1] - errors_s[index])
        for index, is_open in enumerate(code)
    ]
    start = script(1, rules.hold_s + 0.4, rules.lead_in_s + errors_s[0], **shapes)
    return start + slots + script(1.2, rules.hold_s + 0.4, 0.5, **shapes)


def measurements(segments, *, rate=30, noise_mm=0.0, lost=lambda time_s: False):
    chance = random.Random(0)
    for index in range(round(sum(segment.duration_s for segment in segments) * rate)):
        time_s = index / rate
        b_mm = max(0.0, shape_at(segments, time_s).b_mm + chance.gauss(0, noise_mm))
        seen = Measurement(time_s, Status.OK, b_mm=b_mm, outer_height_mm=18 + b_mm, eye_width_mm=EYE_WIDTH_MM)
        yield Measurement(time_s, Status.NO_FACE) if lost(time_s) else seen


def end_to_end(tracks, rate=25):
    """Recordings' frames as one unbroken stream, so that no cut helps the switch by resetting it."""
    names = ("b_mm", "outer_height_mm", "eye_width_mm")
    rows = (row for frames in tracks for row in frames[["status", *names]].tolist())
    return [
        Measurement(index / rate, Status(status), **dict(zip(names, values, strict=True)))
        for index, (status, *values) in enumerate(rows)
    ]


def run(rules, lip_range, frames):
    """The places of the phrases sent, and a count of each ending and of each phase entered."""
    switch, sent, events, phase = Switch(rules, lip_range), [], Counter(), Phase.WAITING
    for measured in frames:
        if ending := switch.step(measured):
            events[ending] += 1
            sent += [switch.place] * (ending == Ending.SENT)
        if switch.phase != phase:
            phase = switch.phase
            events[phase] += 1
    return sent, events
