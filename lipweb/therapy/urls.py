from django.urls import path

from lipweb.therapy import views

app_name = "therapy"
urlpatterns = [
    path("patients/", views.caseload, name="caseload"),
    path("patients/<int:patient_id>/", views.overview, name="patient"),
]
