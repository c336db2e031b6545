from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import NavLink


class DashboardsConfig(AppConfig):
    name = "lipweb.dashboards"
    corpus_tabs = (NavLink(_("Dashboard"), "dashboards:corpus", order=10),)
