from django.urls import include, path

from lipweb.corpora.views import corpora, files, recordings

app_name = "corpora"
one_corpus = [
    path("", corpora.first_tab, name="corpus"),
    path("settings/", corpora.settings, name="settings"),
    path("labels/", corpora.labels, name="labels"),
    path("delete/", corpora.delete, name="delete"),
    path("files/", files.index, name="files"),
    path("files/check/", files.check, name="check"),
    path("files/remove/", files.remove, name="remove_file"),
    path("files/problems/<int:problem_id>/dismiss/", files.dismiss, name="dismiss"),
    path("uploads/", files.begin_uploads, name="uploads"),
    path("uploads/chunks/", files.put_chunks, name="chunks"),
    path("recordings/", recordings.index, name="recordings"),
    path("recordings/correct/", recordings.correct, name="correct"),
    path("recordings/<int:recording_id>/settings/", recordings.settings, name="recording_settings"),
]
urlpatterns = [
    path("corpora/", corpora.index, name="index"),
    path("corpora/new/", corpora.create, name="create"),
    path("corpora/demo/", corpora.load_demo, name="demo"),
    path("corpora/<int:corpus_id>/", include(one_corpus)),
]
