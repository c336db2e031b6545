from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import HomeCard, NavLink


class TherapyConfig(AppConfig):
    name = "lipweb.therapy"
    verbose_name = _("Overview")
    nav_links = (NavLink(_("Caseload"), "therapy:caseload", roles=("therapist",), order=5),)
    home_cards = (HomeCard("therapy/home_card.html", roles=("therapist",), order=5),)
    patient_tabs = (NavLink(_("Overview"), "therapy:patient", order=10),)
