from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations

BREAK_S = 1.8


def count(apps: Any, schema_editor: Any) -> None:
    for session in apps.get_model("practice", "Session").objects.select_related("user"):
        trials = list(session.trials.values_list("outcome", "duration_s"))
        session.day = session.started_at.astimezone(ZoneInfo(session.user.time_zone or "UTC")).date()
        session.trial_count = len(trials)
        session.scored_count = sum(outcome != "unmeasured" for outcome, _seconds in trials)
        session.hit_count = sum(outcome == "hit" for outcome, _seconds in trials)
        session.practised_s = sum(seconds + BREAK_S for _outcome, seconds in trials)
        session.save()


class Migration(migrations.Migration):
    dependencies = [("practice", "0002_therapy")]
    operations = [migrations.RunPython(count, migrations.RunPython.noop)]
