"""Numbers in report tables. What cannot be worked out shows as a dash."""

import math

from django import template
from django.template.defaultfilters import floatformat

register = template.Library()


@register.filter
def figure(value: float, decimals: int = 2) -> str:
    return "–" if math.isnan(value) else floatformat(value, decimals).replace("-", "−")


@register.filter
def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{figure(100 * share, 1)}%"


@register.filter
def centimetres(millimetres: float) -> str:
    return figure(millimetres / 10, 3)
