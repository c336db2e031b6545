from django.urls import path

from lipweb.privacy import views

app_name = "privacy"
urlpatterns = [
    path("privacy/", views.index, name="index"),
    path("privacy/consent/", views.give_consent, name="consent"),
    path("privacy/consent/withdraw/", views.withdraw_consent, name="withdraw"),
    path("privacy/therapists/<int:care_id>/remove/", views.remove_therapist, name="remove_therapist"),
    path("privacy/download/", views.download, name="download"),
    path("privacy/deletion/", views.ask_deletion, name="ask_deletion"),
    path("privacy/deletion/cancel/", views.cancel_deletion, name="cancel_deletion"),
    path("privacy/deletion/<int:user_id>/", views.delete, name="delete"),
]
