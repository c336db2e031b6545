from typing import Any

from django import template

from lipweb.jobs.models import UNFINISHED, Job
from lipweb.jobs.progress import progress_of

register = template.Library()


@register.inclusion_tag("jobs/card.html")
def job_card(job: Job) -> dict[str, Any]:
    """The job's live progress. The page reloads when its last card has finished."""
    return {"job": job, "progress": progress_of(job)}


@register.simple_tag
def unfinished_jobs(scope: str) -> list[Job]:
    return list(Job.objects.filter(scope=scope, state__in=UNFINISHED).order_by("pk"))
