"""The log of who has viewed, changed or exported a person's record."""

from datetime import timedelta
from typing import Any

from django.apps import apps
from django.core.paginator import Page, Paginator
from django.db.models import Count, Max
from django.db.models.functions import TruncDate
from django.utils import timezone

from lipweb.accounts.access import UserRequest
from lipweb.accounts.models import User
from lipweb.privacy.models import Action, AuditEntry

LINES_PER_PAGE = 15
LONGEST_PATH = 200


def record(actor: User, subject_id: int, action: Action, **where: str) -> None:
    """`where` holds any of the entry's `app`, `detail` and `path`."""
    AuditEntry.objects.create(subject_id=subject_id, actor=actor, actor_name=full_name(actor), action=action, **where)


def record_request(request: UserRequest, subject_id: int, action: Action) -> None:
    app = request.resolver_match.app_name if request.resolver_match else ""
    record(request.user, subject_id, action, app=app, path=request.path[:LONGEST_PATH])


def record_list(request: UserRequest, subject_ids: list[int]) -> None:
    """A page with a line on each of these people. It is opened all day long, so each hears of it once a day."""
    alike = {"actor": request.user, "action": Action.LISTED}
    logged = AuditEntry.objects.filter(made_at__gte=timezone.now() - timedelta(days=1), **alike)
    unlogged = set(subject_ids) - set(logged.values_list("subject_id", flat=True))
    name = full_name(request.user)
    AuditEntry.objects.bulk_create(AuditEntry(subject_id=pk, actor_name=name, **alike) for pk in sorted(unlogged))


def full_name(user: User) -> str:
    """With the username, since people can change the name that is shown."""
    return f"{user.name} ({user.username})" if user.name else user.username


def log_page(subject: User, number: str | None) -> Page[Any]:
    """Newest first. The same thing done again on the same day is one line with a count."""
    alike = subject.audit_entries.values("actor_name", "action", "app", "detail", day=TruncDate("made_at"))
    lines = alike.annotate(times=Count("pk"), last_at=Max("made_at")).order_by("-last_at")
    page: Page[Any] = Paginator(lines, LINES_PER_PAGE).get_page(number)
    parts = {app.label: app.verbose_name for app in apps.get_app_configs()}
    for line in page:
        line["what"], line["part"] = Action(line["action"]).label, line["detail"] or parts.get(line["app"], "")
    return page
