from django.urls import path

from lipweb.goals import views

app_name = "goals"
urlpatterns = [
    path("patients/<int:patient_id>/goals/", views.index, name="index"),
    path("patients/<int:patient_id>/goals/<int:goal_id>/", views.edit, name="edit"),
]
