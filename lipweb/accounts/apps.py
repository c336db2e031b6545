from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import HomeCard, NavLink


class AccountsConfig(AppConfig):
    name = "lipweb.accounts"
    nav_links = (NavLink(_("People"), "accounts:people", roles=("admin",), order=5),)
    home_cards = (HomeCard("accounts/home_card.html", roles=("admin",), order=5),)
