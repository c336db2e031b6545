from django.urls import path

from lipweb.caseload.access import is_treating
from lipweb.privacy.sockets import guarded
from lipweb.watching.consumers import WatchConsumer

websocket_urlpatterns = [path("ws/patients/<int:patient_id>/live/", guarded(WatchConsumer.as_asgi(), is_treating))]
