from django.apps import AppConfig

from lipweb.core.navigation import HomeCard


class DemoConfig(AppConfig):
    name = "lipweb.demo"
    home_cards = (
        HomeCard("demo/inside_card.html", "lipweb.demo.views.inside_card", ("therapist", "learner"), order=1),
        HomeCard("demo/admin_card.html", "lipweb.demo.views.admin_card", ("admin",), order=15),
    )
