from tests.access.cast import ADMIN

NAMES = """index create demo corpus settings labels delete files check remove_file dismiss uploads chunks recordings
correct recording_settings"""
RULES = {f"corpora:{name}": ADMIN for name in NAMES.split()}


def arguments(cast):
    """A corpus with one measured, labelled video."""
    add, clips, corpus = map(cast.request.getfixturevalue, ("add", "clips", "corpus"))
    add({"ana/a.mp4": clips[0], "ana/a.TextGrid": clips[2]})
    problem = corpus.problems.create(step="open", path="b.mp4", message="Cannot be read.")
    return {"corpus_id": corpus.pk, "recording_id": corpus.recordings.get().pk, "problem_id": problem.pk}
