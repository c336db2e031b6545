from django.urls import include, path

from lipweb.review import views

app_name = "review"
one_patient = [
    path("charts/", views.charts, name="charts"),
    path("sessions/", views.sessions, name="sessions"),
    path("sessions/<uuid:session_id>/", views.session, name="session"),
    path("trials/<int:trial_id>/replay/", views.replay, name="replay"),
    path("trials/<int:trial_id>/overrule/", views.overrule, name="overrule"),
    path("trials.csv", views.trials_csv, name="csv"),
]
urlpatterns = [path("patients/<int:patient_id>/", include(one_patient))]
