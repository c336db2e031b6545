"""Every app's `urls.py`, mounted at the root."""

from django.urls import include, path

from lipweb.core.discovery import app_modules

urlpatterns = [path("", include(module)) for module in app_modules("urls")]
