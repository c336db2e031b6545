from django.urls import path

from lipweb.jobs import views

app_name = "jobs"
urlpatterns = [
    path("jobs/", views.index, name="index"),
    path("jobs/<int:pk>/", views.detail, name="job"),
    path("jobs/<int:pk>/status/", views.status, name="status"),
    path("jobs/<int:pk>/cancel/", views.cancel, name="cancel"),
    path("jobs/<int:pk>/retry/", views.retry, name="retry"),
]
