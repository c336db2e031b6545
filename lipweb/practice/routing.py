from django.urls import path

from lipweb.practice.consumers import PracticeConsumer

websocket_urlpatterns = [
    path("ws/practice/demo/", PracticeConsumer.as_asgi()),
    path("ws/practice/<uuid:session_id>/", PracticeConsumer.as_asgi()),
]
