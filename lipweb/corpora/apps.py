from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import HomeCard, NavLink


class CorporaConfig(AppConfig):
    name = "lipweb.corpora"
    nav_links = (NavLink(_("Corpora"), "corpora:index", roles=("admin",), order=3),)
    home_cards = (HomeCard("corpora/home_card.html", "lipweb.corpora.views.corpora.home_card", ("admin",), order=3),)
    corpus_tabs = (
        NavLink(_("Recordings"), "corpora:recordings", order=20),
        NavLink(_("Files"), "corpora:files", order=30),
        NavLink(_("Labels"), "corpora:labels", order=35),
        NavLink(_("Settings"), "corpora:settings", order=90),
    )
