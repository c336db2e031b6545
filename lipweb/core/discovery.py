"""Finds the parts that each app adds to the site."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from django.conf import settings


def app_modules(name: str) -> list[ModuleType]:
    """The module called `name` from each of the site's apps that has one."""
    return [import_module(f"{app}.{name}") for app in settings.SITE_APPS if find_spec(f"{app}.{name}")]
