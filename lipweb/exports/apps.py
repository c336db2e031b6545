from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import NavLink


class ExportsConfig(AppConfig):
    name = "lipweb.exports"
    corpus_tabs = (NavLink(_("Export"), "exports:index", order=80),)
