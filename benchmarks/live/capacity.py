"""How many learners one server process holds at 30 fps, beside whole frames through MediaPipe.

A count is held when 95% of frames are answered, with a 95th-percentile round trip under 50 ms.
"""

import asyncio
import random
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.common import Row, grid_clips
from benchmarks.live import servers
from benchmarks.live.footage import FPS, Footage, clip_parser
from benchmarks.live.learner import Learner, Tally
from benchmarks.live.servers import Server

ARRIVING_S, SETTLING_S, SECONDS = 3, 2, 8
COUNTS = range(10, 41, 2)
BASELINE = "Whole frames through MediaPipe"
MOST_P95_MS, LEAST_ANSWERED = 50, 0.95


async def load(server: Server, count: int, seconds: float) -> tuple[Tally, float]:
    """The tally and the server's CPU seconds, once everyone has arrived."""
    learners, chance = [Learner(server, seat, Tally()) for seat in range(count)], random.Random(count)

    async def arrive(learner: Learner) -> None:
        await asyncio.sleep(chance.uniform(0, ARRIVING_S))
        await learner.practise(round(FPS * (ARRIVING_S + SETTLING_S + seconds + 1)))

    everyone = asyncio.gather(*map(arrive, learners))
    await asyncio.sleep(ARRIVING_S + SETTLING_S)
    tally, before_s = Tally(), sum(server.process.cpu_times()[:2])
    for learner in learners:
        learner.tally = tally
    await asyncio.sleep(seconds)
    cpu_s = sum(server.process.cpu_times()[:2]) - before_s
    for learner in learners:
        learner.tally = Tally()
    await everyone
    return tally, cpu_s


def capacity(server: Server, counts: Iterable[int], seconds: float) -> tuple[int, float]:
    """The largest count held before the first that is not, and the CPU ms a frame there."""
    asyncio.run(load(server, 1, 0))  # loads the models
    best: tuple[int, float] | None = None
    for count in counts:
        tally, cpu_s = asyncio.run(load(server, count, seconds))
        answers = len(tally.round_trips_s)
        p50_ms, p95_ms = 1000 * np.percentile(tally.round_trips_s, (50, 95))
        answered, cpu_ms = answers / (count * FPS * seconds), 1000 * cpu_s / answers
        print(
            f"{server.name:>12} {count:3} learners: p50 {p50_ms:5.1f} ms, p95 {p95_ms:5.1f} ms, "
            f"{answered:4.0%} answered, {tally.measured / answers:4.0%} measured, {cpu_ms:5.2f} CPU ms a frame,"
            f" {8 * tally.bytes_moved / count / seconds / 1e6:.2f} Mbit/s each",
            file=sys.stderr,
        )
        if p95_ms >= MOST_P95_MS or answered < LEAST_ANSWERED:
            return best or (0, cpu_ms)
        best = count, cpu_ms
    assert best
    return best


def compare(name: str, clip: Path | None, counts: Iterable[int] = COUNTS, seconds: float = SECONDS) -> Iterator[Row]:
    footage = Footage(clip)
    with servers.lipweb(footage) as server:
        ours, our_ms = capacity(server, counts, seconds)
    with servers.baseline(footage) as server:
        theirs, their_ms = capacity(server, range(2, servers.SEATS), seconds)
    yield Row(f"Live learners on one process, {name}", ours, BASELINE, theirs, "")
    yield Row("Their CPU time a frame", our_ms, BASELINE, their_ms, "ms")


def rows() -> Iterator[Row]:
    yield from compare("holding shapes (synthetic)", None)
    yield from compare("talking nonstop (GRID)", grid_clips(1)[0])


def main() -> None:
    parser = clip_parser(__doc__)
    parser.add_argument("--seconds", type=float, default=SECONDS, help="measured at each count")
    parser.add_argument("--counts", type=int, nargs="+", default=COUNTS, help="to try on lipweb")
    options = parser.parse_args()
    print(
        Row.HEADER, *compare(str(options.clip or "synthetic"), options.clip, options.counts, options.seconds), sep="\n"
    )


if __name__ == "__main__":
    main()
