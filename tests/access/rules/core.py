from tests.access.cast import ANYONE, LOGGED_IN

RULES = {"core:home": LOGGED_IN, "core:health": ANYONE, "core:translations": ANYONE}
