"""A person's days are those of their own time zone, whoever is looking."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone

from lipweb.accounts.models import User


def local_date(user: User, moment: datetime | None = None) -> date:
    return timezone.localdate(moment, ZoneInfo(user.time_zone or "UTC"))


def week_start(day: date) -> date:
    """Its Monday."""
    return day - timedelta(days=day.weekday())
