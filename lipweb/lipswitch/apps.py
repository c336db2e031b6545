from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import HomeCard, NavLink


class LipSwitchConfig(AppConfig):
    name = "lipweb.lipswitch"
    home_cards = (HomeCard("lipswitch/home_card.html", order=35),)
    patient_tabs = (NavLink(_("Lip switch"), "lipswitch:patient", order=65),)
