from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import HomeCard, NavLink


class CaseloadConfig(AppConfig):
    name = "lipweb.caseload"
    verbose_name = _("Details and access")
    home_cards = (HomeCard("caseload/today.html", "lipweb.caseload.today.home_card", ("learner",), order=5),)
    patient_tabs = (NavLink(_("Manage"), "caseload:manage", order=90),)
