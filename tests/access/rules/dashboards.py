from tests.access.cast import ADMIN
from tests.access.rules.corpora import arguments  # noqa: F401

RULES = {f"dashboards:{name}": ADMIN for name in ("corpus", "recording", "part", "labels", "picture", "luminance")}
