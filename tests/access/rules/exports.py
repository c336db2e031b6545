from lipweb.exports.models import Export
from tests.access.cast import ADMIN
from tests.access.rules import corpora

RULES = {f"exports:{name}": ADMIN for name in ("index", "recording", "download", "delete")}


def arguments(cast):
    found = corpora.arguments(cast)
    export = Export.objects.create(corpus_id=found["corpus_id"], name="frames.csv", size=1, recordings=1)
    export.location.parent.mkdir(exist_ok=True)
    export.location.write_text("a")
    return {**found, "export_id": export.pk}
