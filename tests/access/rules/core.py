from tests.access.cast import LOGGED_IN

RULES = {"core:home": LOGGED_IN}
