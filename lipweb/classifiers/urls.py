from django.urls import URLPattern, URLResolver, include, path

from lipweb.classifiers.views import downloads, runs, targets, tokens

app_name = "classifiers"
one_run = [
    path("", runs.run, name="run"),
    path("scores.csv", downloads.scores_csv, name="scores_csv"),
    path("tokens.csv", downloads.tokens_csv, name="tokens_csv"),
    path("model.npz", downloads.model, name="model"),
    path("labels/<int:job_id>.zip", downloads.textgrids, name="textgrids"),
    path("tokens/", tokens.cell, name="tokens"),
    path("tokens/<int:prediction_id>/picture/", tokens.picture, name="picture"),
    path("tokens/<int:prediction_id>/cloud/", tokens.cloud, name="cloud"),
    path("delete/", runs.delete, name="delete"),
]
one_corpus: list[URLPattern | URLResolver] = [
    path("classifiers/", runs.index, name="index"),
    path("classifiers/compare/", runs.compare, name="compare"),
    path("classifiers/<int:run_id>/", include(one_run)),
    path("targets/", targets.index, name="targets"),
    path("targets/<int:published_id>/withdraw/", targets.withdraw, name="withdraw"),
]
urlpatterns = [path("corpora/<int:corpus_id>/", include(one_corpus))]
