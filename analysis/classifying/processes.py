"""The same work on many recordings, spread over processes."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from typing import TypeVar

from analysis.errors import InputError

LEAST_FOR_WORKERS = 8  # fewer recordings are done before workers would have started

Given = TypeVar("Given")
Made = TypeVar("Made")


def in_processes(work: Callable[[Given], Made], items: Sequence[Given], jobs: int) -> Generator[Made, None, None]:
    """`map(work, items)`. Workers are spawned, since neither JAX nor the tracker survives a fork."""
    if jobs == 1 or len(items) < LEAST_FOR_WORKERS:
        yield from map(work, items)
        return
    pool = ProcessPoolExecutor(jobs, get_context("spawn"))
    try:
        yield from pool.map(work, items)
    except BrokenProcessPool as error:
        raise InputError("a recording crashed the decoder; `lipweb measure` on the folder will name it") from error
    finally:
        pool.shutdown(cancel_futures=True)
