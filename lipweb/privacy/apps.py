from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import HomeCard


class PrivacyConfig(AppConfig):
    name = "lipweb.privacy"
    verbose_name = _("Privacy")
    home_cards = (
        HomeCard("privacy/requests_card.html", "lipweb.privacy.views.requests_card", ("therapist", "admin"), order=2),
        HomeCard("privacy/home_card.html", order=95),
    )
