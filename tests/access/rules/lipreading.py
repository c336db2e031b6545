from lipweb.lipreading import experiments, runs
from lipweb.lipreading.sources import sources
from tests.access.cast import ADMIN, LOGGED_IN, PATIENT, THERAPIST

NAMES = {
    LOGGED_IN: "index join",
    PATIENT: "start_assigned run stop next clip answer",
    THERAPIST: "patient end_assignment",
    ADMIN: "experiments experiment experiment_csv teaching",
}
RULES = {f"lipreading:{name}": who for who, names in NAMES.items() for name in names.split()}


def arguments(cast):
    setup = {"source": "model:en", "language": "en", "kind": "vowel", "sound": "off", "snr_db": None}
    drill = {**setup, "show": "ellipses", "length": 2}
    assignment = cast.patient.lipreading_assignments.create(**drill, days_per_week=3)
    run = cast.patient.user.lipreading_runs.create(**drill)
    experiment = experiments.create("Test", setup, sources()["model:en"], ["mouth"], 2)
    experiment.is_open = True
    experiment.save()
    return {
        "assignment_id": assignment.pk,
        "run_id": run.pk,
        "position": runs.next_question(run).position,
        "experiment_id": experiment.pk,
        "corpus_id": cast.request.getfixturevalue("corpus").pk,
    }
