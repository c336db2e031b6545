"""The server's resident memory as learners come and go, beside a MediaPipe graph for each connection."""

import asyncio

from benchmarks.live import servers
from benchmarks.live.footage import Footage, clip_parser
from benchmarks.live.learner import Learner, Tally
from benchmarks.live.servers import Server

FRAMES = 30


async def visits(server: Server, count: int, together: int) -> None:
    tally = Tally()
    for _ in range(count // together):
        await asyncio.gather(*(Learner(server, seat, tally).practise(FRAMES) for seat in range(together)))
    assert tally.measured, "no frame was measured"


def growth_mb(server: Server, count: int, together: int) -> float:
    """For each connection, after a few that load the models."""
    asyncio.run(visits(server, 2 * together, together))
    sizes_mb = [server.process.memory_info().rss / 1e6]
    for _ in range(4):
        asyncio.run(visits(server, count // 4, together))
        sizes_mb.append(server.process.memory_info().rss / 1e6)
    print(f"{server.name:>12}, MB over {count} connections:", *(f"{size:.0f}" for size in sizes_mb), flush=True)
    return (sizes_mb[-1] - sizes_mb[0]) / count


def main() -> None:
    footage = Footage(clip_parser(__doc__).parse_args().clip)
    with servers.lipweb(footage) as server:
        ours = growth_mb(server, 200, together=10)
    with servers.baseline(footage) as server:
        theirs = growth_mb(server, 24, together=2)
    print(f"Growth for each connection: {ours:.3f} against {theirs:.1f} MB")


if __name__ == "__main__":
    main()
