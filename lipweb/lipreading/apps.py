from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import HomeCard, NavLink


class LipreadingConfig(AppConfig):
    name = "lipweb.lipreading"
    nav_links = (NavLink(_("Lipreading"), "lipreading:index", order=25),)
    home_cards = (HomeCard("lipreading/home_card.html", order=30),)
    corpus_tabs = (NavLink(_("Teaching"), "lipreading:teaching", order=70),)
    patient_tabs = (NavLink(_("Lipreading"), "lipreading:patient", order=60),)
    todays_work = "lipweb.lipreading.assignments.todays_work"
