from django.urls import include, path

from lipweb.dashboards import views

app_name = "dashboards"
one_recording = [
    path("", views.recording, name="recording"),
    path("part/", views.part, name="part"),
    path("labels/", views.labels, name="labels"),
    path("picture/", views.picture, name="picture"),
    path("luminance/", views.luminance, name="luminance"),
]
urlpatterns = [
    path("corpora/<int:corpus_id>/dashboard/", views.corpus, name="corpus"),
    path("corpora/<int:corpus_id>/recordings/<int:recording_id>/", include(one_recording)),
]
