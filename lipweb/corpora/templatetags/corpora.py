from typing import Any

from django import template
from django.http import HttpRequest

from lipweb.core.navigation import links
from lipweb.corpora.models import Corpus

register = template.Library()


@register.simple_tag
def corpus_tabs(request: HttpRequest, corpus: Corpus) -> list[dict[str, Any]]:
    """Any app adds tabs as `corpus_tabs` on its AppConfig. Each address takes the corpus's id."""
    return links("corpus_tabs", request, corpus.pk)


@register.filter
def clock(seconds: float | None) -> str:
    """3.0 s, 2:05 or 1:02:05."""
    if seconds is None:
        return ""
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
