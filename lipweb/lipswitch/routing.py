from django.urls import path

from lipweb.lipswitch.consumers import SwitchConsumer
from lipweb.privacy.sockets import guarded, has_consent

websocket_urlpatterns = [path("ws/switch/", guarded(SwitchConsumer.as_asgi(), has_consent))]
