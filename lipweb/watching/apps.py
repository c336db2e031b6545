from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import NavLink


class WatchingConfig(AppConfig):
    name = "lipweb.watching"
    verbose_name = _("Live page")
    patient_tabs = (NavLink(_("Live"), "watching:watch", order=55),)
