"""Template tags that every template has without `{% load %}`."""

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

from lipweb.core.static_files import plotly_folder_name

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    """A decorative icon from static/img/icons.svg."""
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("img/icons.svg"), name)


@register.simple_tag
def plotly_url() -> str:
    return static(f"{plotly_folder_name()}/plotly.min.js")
