from django.urls import path

from lipweb.practice import views

app_name = "practice"
urlpatterns = [
    path("practice/", views.choose, name="choose"),
    path("practice/demo/", views.demonstration, name="demo"),
    path("practice/demo/talker/<int:a_percent>/<int:b_percent>.jpg", views.talker, name="talker"),
    path("practice/<uuid:session_id>/", views.session, name="session"),
    path("practice/<uuid:session_id>/finish/", views.finish, name="finish"),
    path("progress/", views.progress, name="progress"),
    path("progress/<uuid:session_id>/", views.summary, name="summary"),
]
