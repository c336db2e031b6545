from django.urls import include, path

from lipweb.truth.views import evaluations, marks

app_name = "truth"
one_corpus = [
    path("truth/", marks.index, name="index"),
    path("truth/marks.csv", marks.download, name="download"),
    path("truth/clear/", marks.clear, name="clear"),
    path("truth/<int:mark_id>/", marks.editor, name="mark"),
    path("truth/<int:mark_id>/picture/", marks.picture, name="picture"),
    path("evaluations/", evaluations.index, name="evaluations"),
    path("evaluations/<int:evaluation_id>/", evaluations.report, name="report"),
    path("evaluations/<int:evaluation_id>/summary.csv", evaluations.summary_csv, name="summary_csv"),
    path("evaluations/<int:evaluation_id>/frames.csv", evaluations.frames_csv, name="frames_csv"),
    path("evaluations/<int:evaluation_id>/delete/", evaluations.delete, name="delete_evaluation"),
]
urlpatterns = [path("corpora/<int:corpus_id>/", include(one_corpus))]
