from lipweb.accounts import first_admin
from tests.access.cast import ADMIN, ANYONE, LOGGED_IN, NOBODY

RULES = {
    "accounts:login": ANYONE,
    "accounts:logout": ANYONE,
    "accounts:setup": NOBODY,  # once there is an admin, even with the right link
    "accounts:profile": LOGGED_IN,
    "accounts:password": LOGGED_IN,
    "accounts:people": ADMIN,
    "accounts:add_person": ADMIN,
    "accounts:person": ADMIN,
    "accounts:reset_password": ADMIN,
}


def arguments(cast):
    return {"pk": cast.patient.pk, "token": first_admin._token()}
