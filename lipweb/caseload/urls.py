from django.urls import include, path

from lipweb.caseload import views

app_name = "caseload"
one_patient = [
    path("", views.manage, name="manage"),
    path("share/", views.share, name="share"),
    path("therapists/<int:care_id>/remove/", views.unshare, name="unshare"),
    path("discharge/", views.discharge, name="discharge"),
    path("password/", views.reset_password, name="password"),
]
urlpatterns = [path("patients/<int:patient_id>/manage/", include(one_patient))]
