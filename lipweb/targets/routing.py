from django.urls import path

from lipweb.privacy.sockets import guarded
from lipweb.targets.fitting import FitConsumer, may_check

websocket_urlpatterns = [path("ws/patients/<int:patient_id>/fit/", guarded(FitConsumer.as_asgi(), may_check))]
