from django.urls import path

from lipweb.exports import views

app_name = "exports"
urlpatterns = [
    path("corpora/<int:corpus_id>/exports/", views.index, name="index"),
    path("corpora/<int:corpus_id>/exports/of/<int:recording_id>/", views.index, name="recording"),
    path("corpora/<int:corpus_id>/exports/<int:export_id>/", views.download, name="download"),
    path("corpora/<int:corpus_id>/exports/<int:export_id>/delete/", views.delete, name="delete"),
]
