from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import NavLink


class TargetsConfig(AppConfig):
    name = "lipweb.targets"
    verbose_name = _("Targets")
    nav_links = (NavLink(_("My model"), "targets:model", roles=("therapist",), order=6),)
    patient_tabs = (NavLink(_("Targets"), "targets:index", order=50),)
    target_sets = "lipweb.targets.offers.target_sets"
