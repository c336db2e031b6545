from typing import Any

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import NavLink


class ClassifiersConfig(AppConfig):
    name = "lipweb.classifiers"
    corpus_tabs = (
        NavLink(_("Classifiers"), "classifiers:index", order=54),
        NavLink(_("Targets"), "classifiers:targets", order=56),
    )
    target_sets = "lipweb.classifiers.publishing.target_sets"

    def ready(self) -> None:
        from lipweb.corpora.jobs import checked

        checked.connect(_on_checked)


def _on_checked(corpus: Any, **others: Any) -> None:
    from lipweb.classifiers.observations import remove_orphans

    remove_orphans(corpus)
