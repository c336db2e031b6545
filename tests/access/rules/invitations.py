from lipweb.invitations.models import OpenSignUp
from tests.access.cast import ADMIN, ANYONE, THERAPIST, THERAPISTS

RULES = {
    "invitations:index": THERAPISTS | ADMIN,
    "invitations:show": THERAPIST,
    "invitations:cancel": THERAPIST,
    "invitations:set_sign_up": ADMIN,
    "invitations:code": ANYONE,
    "invitations:join": ANYONE,  # who has the code
    "invitations:sign_up": ANYONE,  # while it is open
}


def arguments(cast):
    OpenSignUp.objects.create()
    invitation = cast.therapist.invitations.create(role="learner", name="Kim", language="en")
    return {"invitation_id": invitation.pk, "code": invitation.code}
