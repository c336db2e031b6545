from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import NavLink


class ReviewConfig(AppConfig):
    name = "lipweb.review"
    verbose_name = _("Sessions and charts")
    patient_tabs = (
        NavLink(_("Charts"), "review:charts", order=15),
        NavLink(_("Sessions"), "review:sessions", order=20),
    )
