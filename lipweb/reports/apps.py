from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import NavLink


class ReportsConfig(AppConfig):
    name = "lipweb.reports"
    verbose_name = _("Reports")
    patient_tabs = (NavLink(_("Reports"), "reports:index", order=80),)
