from django.urls import path

from lipweb.demo import views

app_name = "demo"
urlpatterns = [
    path("demo/load/", views.load, name="load"),
    path("demo/remove/", views.remove, name="remove"),
    path("demo/enter/<str:role>/", views.enter, name="enter"),
]
