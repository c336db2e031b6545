from analysis.coaching.exercises import Exercise, plan_exercise
from analysis.phonetics.vowels import vowel_set
from lipweb.practice import sessions
from tests.access.cast import LOGGED_IN, PATIENT

RULES = {
    "practice:choose": LOGGED_IN,
    "practice:demo": LOGGED_IN,
    "practice:talker": LOGGED_IN,
    "practice:session": PATIENT,
    "practice:finish": PATIENT,
    "practice:progress": LOGGED_IN,
    "practice:summary": PATIENT,
    "ws/practice/demo/": LOGGED_IN,
    "ws/practice/<uuid:session_id>/": PATIENT,
}


def arguments(cast):
    session = sessions.start(cast.patient.user, "en", Exercise.ALL, plan_exercise(Exercise.ALL, vowel_set("en")))
    return {"session_id": session.pk, "a_percent": 50, "b_percent": 20}
