from django.urls import path

from lipweb.lipswitch import views

app_name = "lipswitch"
urlpatterns = [
    path("switch/", views.switch, name="switch"),
    path("switch/board/", views.own_board, name="board"),
    path("patients/<int:patient_id>/switch/", views.patient_board, name="patient"),
]
