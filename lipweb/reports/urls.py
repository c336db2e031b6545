from django.urls import include, path

from lipweb.reports import views

app_name = "reports"
one_patient = [
    path("", views.index, name="index"),
    path("<int:report_id>/", views.show, name="report"),
    path("<int:report_id>/edit/", views.edit, name="edit"),
    path("<int:report_id>/delete/", views.delete, name="delete"),
]
urlpatterns = [path("patients/<int:patient_id>/reports/", include(one_patient))]
