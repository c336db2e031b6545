from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import NavLink


class GoalsConfig(AppConfig):
    name = "lipweb.goals"
    verbose_name = _("Goals")
    patient_tabs = (NavLink(_("Goals"), "goals:index", order=40),)

    def ready(self) -> None:
        from lipweb.goals import judging
        from lipweb.practice.sessions import trial_scored
        from lipweb.targets.versions import changed

        trial_scored.connect(judging.after_trial)
        changed.connect(judging.after_target_change)
