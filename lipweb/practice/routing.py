from django.urls import path

from lipweb.practice.consumers import PracticeConsumer
from lipweb.privacy.sockets import guarded, has_consent

websocket_urlpatterns = [
    path("ws/practice/demo/", guarded(PracticeConsumer.as_asgi(), lambda user: True)),
    path("ws/practice/<uuid:session_id>/", guarded(PracticeConsumer.as_asgi(), has_consent)),
]
