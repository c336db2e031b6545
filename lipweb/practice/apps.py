from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import HomeCard, NavLink


class PracticeConfig(AppConfig):
    name = "lipweb.practice"
    nav_links = (
        NavLink(_("Practise"), "practice:choose", order=10),
        NavLink(_("Progress"), "practice:progress", order=20),
    )
    home_cards = (
        HomeCard("practice/home_card.html", "lipweb.practice.views.home_card", order=10),
        HomeCard("practice/progress_card.html", order=20),
    )
