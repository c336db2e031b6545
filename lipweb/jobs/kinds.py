"""What a kind of job is. An app lists its kinds as `JOB_KINDS` in its module `jobs`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from lipweb.core.discovery import app_modules

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

    from lipweb.jobs.models import Job
    from lipweb.jobs.work import Work


class Part(NamedTuple):
    """A piece of work to be done. `weight` is its cost beside the stage's other parts."""

    key: str | int = ""
    label: str = ""
    weight: float = 1.0


@dataclass(frozen=True)
class Stage:
    """Parts that can run side by side. `plan` lists them once the stage before has ended, and must be quick.

    A part with a key fails alone, and `on_failure` is told its key and error. One with no key takes the job with it.
    """

    label: "_StrOrPromise"
    run: Callable[["Work"], None]
    plan: Callable[["Job"], Iterable[Part]] = lambda job: [Part()]
    on_failure: Callable[[str, str], None] = lambda key, error: None


@dataclass(frozen=True)
class JobKind:
    """Jobs that `take_turns` run one after another within their scope. `url` leads to what a job made."""

    name: str
    label: "_StrOrPromise"
    stages: tuple[Stage, ...]
    takes_turns: bool = True
    url: Callable[["Job"], str] = lambda job: ""
    named_by: str = ""  # the parameter that tells such jobs apart in a list


@cache
def job_kinds() -> dict[str, JobKind]:
    return {kind.name: kind for module in app_modules("jobs") for kind in module.JOB_KINDS}
