from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import NavLink


class JobsConfig(AppConfig):
    name = "lipweb.jobs"
    nav_links = (NavLink(_("Jobs"), "jobs:index", roles=("admin",), order=4),)
