from django.urls import path

from lipweb.watching import views

app_name = "watching"
urlpatterns = [path("patients/<int:patient_id>/live/", views.watch, name="watch")]
