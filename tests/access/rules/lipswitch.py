from tests.access.cast import LOGGED_IN, THERAPIST

RULES = {
    "lipswitch:switch": LOGGED_IN,
    "lipswitch:board": LOGGED_IN,
    "lipswitch:patient": THERAPIST,
    "ws/switch/": LOGGED_IN,
}
