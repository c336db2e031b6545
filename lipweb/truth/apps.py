from typing import Any

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from lipweb.core.navigation import NavLink


class TruthConfig(AppConfig):
    name = "lipweb.truth"
    corpus_tabs = (
        NavLink(_("Ground truth"), "truth:index", order=40),
        NavLink(_("Evaluation"), "truth:evaluations", order=50),
    )

    def ready(self) -> None:
        from lipweb.corpora.jobs import checked

        checked.connect(_on_checked)


def _on_checked(corpus: Any, user: Any, **others: Any) -> None:
    if corpus.is_synthetic:
        from lipweb.truth.demo import evaluate_demo

        evaluate_demo(corpus, user)
