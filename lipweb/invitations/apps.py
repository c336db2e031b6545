from django.apps import AppConfig

from lipweb.core.navigation import HomeCard


class InvitationsConfig(AppConfig):
    name = "lipweb.invitations"
    home_cards = (HomeCard("invitations/home_card.html", roles=("admin",), order=4),)
