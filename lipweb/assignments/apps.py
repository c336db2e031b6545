from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import NavLink


class AssignmentsConfig(AppConfig):
    name = "lipweb.assignments"
    verbose_name = _("Assignments")
    patient_tabs = (NavLink(_("Assignments"), "assignments:index", order=30),)
    todays_work = "lipweb.assignments.work.todays_work"
