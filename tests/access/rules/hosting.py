from lipweb.hosting.certificates import ensure_certificate
from tests.access.cast import ANYONE

RULES = {"hosting:health": ANYONE, "hosting:whole_health": ANYONE, "hosting:certificate": ANYONE}


def arguments(cast):
    ensure_certificate(["localhost"])
    return {}
