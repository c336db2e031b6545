from django.urls import path

from lipweb.lipreading.views import drills, experiments, patients, teaching

app_name = "lipreading"
urlpatterns = [
    path("lipreading/", drills.index, name="index"),
    path("lipreading/assigned/<int:assignment_id>/", drills.start_assigned, name="start_assigned"),
    path("lipreading/<uuid:run_id>/", drills.run_page, name="run"),
    path("lipreading/<uuid:run_id>/stop/", drills.stop, name="stop"),
    path("lipreading/<uuid:run_id>/next/", drills.next_question, name="next"),
    path("lipreading/<uuid:run_id>/<int:position>/clip/", drills.clip, name="clip"),
    path("lipreading/<uuid:run_id>/<int:position>/answer/", drills.answer, name="answer"),
    path("lipreading/experiments/", experiments.index, name="experiments"),
    path("lipreading/experiments/<int:experiment_id>/", experiments.dashboard, name="experiment"),
    path("lipreading/experiments/<int:experiment_id>/answers.csv", experiments.answers, name="experiment_csv"),
    path("lipreading/experiments/<int:experiment_id>/join/", experiments.join, name="join"),
    path("corpora/<int:corpus_id>/teaching/", teaching.tab, name="teaching"),
    path("patients/<int:patient_id>/lipreading/", patients.tab, name="patient"),
    path("patients/<int:patient_id>/lipreading/<int:assignment_id>/end/", patients.end, name="end_assignment"),
]
