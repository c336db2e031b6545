from django.urls import include, path

from lipweb.assignments import views

app_name = "assignments"
one_patient = [
    path("", views.index, name="index"),
    path("practice/", views.add_practice, name="add_practice"),
    path("probe/", views.add_probe, name="add_probe"),
    path("<int:assignment_id>/", views.edit, name="edit"),
    path("<int:assignment_id>/end/", views.end, name="end"),
]
urlpatterns = [
    path("patients/<int:patient_id>/assignments/", include(one_patient)),
    path("assignments/<int:assignment_id>/start/", views.start, name="start"),
]
