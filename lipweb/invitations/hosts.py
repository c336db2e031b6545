"""The pages of those who invite."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from lipweb.accounts.access import UserRequest, admin_required, role_required
from lipweb.accounts.models import Role
from lipweb.accounts.synthetic import is_synthetic
from lipweb.core.forms import posted
from lipweb.invitations.forms import InvitePatientForm, InviteTherapistForm
from lipweb.invitations.models import Invitation, OpenSignUp

LOCAL_HOSTS = ("localhost", "127.", "[::1]")


@role_required(Role.THERAPIST, Role.ADMIN)
def index(request: UserRequest) -> HttpResponse:
    host = request.user
    if is_synthetic(host):
        messages.info(request, _("The demo therapist cannot invite anyone, since admins can enter this account."))
        return redirect("core:home")
    kind, role = (InviteTherapistForm, Role.THERAPIST) if host.is_admin else (InvitePatientForm, Role.LEARNER)
    form = kind(posted(request), instance=Invitation(host=host, role=role))
    if form.is_valid():
        return redirect(form.save())
    waiting = host.invitations.filter(expires_at__gt=timezone.now())
    context = {"form": form, "waiting": waiting, "is_open": OpenSignUp.objects.exists()}
    return render(request, "invitations/index.html", context)


def show(request: UserRequest, invitation_id: int) -> HttpResponse:
    import segno

    invitation = get_object_or_404(request.user.invitations, pk=invitation_id)
    link = request.build_absolute_uri(reverse("invitations:join", args=[invitation.printed_code]))
    context = {
        "invitation": invitation,
        "link": link,
        "code_page": request.build_absolute_uri(reverse("invitations:code")),
        "qr_svg": segno.make(link, error="m", micro=False).svg_inline(omitsize=True, light="#fff"),
        "is_local": request.get_host().startswith(LOCAL_HOSTS),
    }
    return render(request, "invitations/show.html", context)


@require_POST
def cancel(request: UserRequest, invitation_id: int) -> HttpResponse:
    get_object_or_404(request.user.invitations, pk=invitation_id).delete()
    return redirect("invitations:index")


@admin_required
@require_POST
def set_sign_up(request: UserRequest) -> HttpResponse:
    OpenSignUp.objects.all().delete()
    if "open" in request.POST:
        OpenSignUp.objects.create()
    return redirect("invitations:index")
