from django.urls import path

from lipweb.hosting import views
from lipweb.hosting.health import CHECKS

app_name = "hosting"
urlpatterns = [
    # Practice needs only the database, so a proxy should go on sending learners here while the rest is down.
    path("healthz", views.health, {"parts": ["database"]}, name="health"),
    path("healthz/all", views.health, {"parts": CHECKS}, name="whole_health"),
    path("lipweb.crt", views.certificate, name="certificate"),
]
