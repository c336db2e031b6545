from django.urls import include, path

from lipweb.targets import fitting, recording, views

app_name = "targets"
one_patient = [
    path("", views.index, name="index"),
    path("set/", views.apply_set, name="apply_set"),
    path("adopt/<int:trial_id>/", views.adopt, name="adopt"),
    path("width/", views.pin_width, name="pin_width"),
    path("fit/", fitting.check, name="fit"),
]
urlpatterns = [
    path("model/", recording.model, name="model"),
    path("patients/<int:patient_id>/targets/", include(one_patient)),
]
