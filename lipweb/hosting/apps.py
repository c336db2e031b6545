from django.apps import AppConfig
from django.core import checks

from lipweb.hosting.checks import check_deployment


class HostingConfig(AppConfig):
    name = "lipweb.hosting"

    def ready(self) -> None:
        checks.register(check_deployment, deploy=True)
