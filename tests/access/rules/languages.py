from tests.access.cast import ANYONE

RULES = {"languages:choose": ANYONE, "languages:catalogue": ANYONE}
