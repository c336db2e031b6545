"""The pages of those who join."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from analysis.errors import InputError
from lipweb.accounts import throttle
from lipweb.accounts.models import Role, User
from lipweb.accounts.synthetic import is_synthetic
from lipweb.core.forms import posted
from lipweb.invitations import joining
from lipweb.invitations.forms import AccountForm, CodeForm
from lipweb.invitations.models import Invitation, OpenSignUp


@login_not_required
def enter_code(request: HttpRequest) -> HttpResponse:
    form = CodeForm(posted(request))
    if form.is_valid():
        try:
            return redirect("invitations:join", joining.find(form.cleaned_data["code"], _address(request)).code)
        except InputError as error:
            form.add_error("code", str(error))
    return render(request, "invitations/code.html", {"form": form, "is_open": OpenSignUp.objects.exists()})


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    try:
        invitation = joining.find(code, _address(request))
        if isinstance(request.user, User):
            return _join_with_account(request, invitation, request.user)
        return _join_as_new(request, invitation)
    except InputError as error:
        return render(request, "invitations/refused.html", {"reason": error}, status=404)


def _join_as_new(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    form = AccountForm(posted(request), initial={"name": invitation.name})
    if not form.is_valid():
        return render(request, "invitations/join.html", {"form": form, "invitation": invitation})
    user = form.save(commit=False)
    joining.accept(invitation, user)
    login(request, user)
    return redirect(reverse("privacy:consent", query={"next": "/"}) if user.role == Role.LEARNER else "core:home")


def _join_with_account(request: HttpRequest, invitation: Invitation, user: User) -> HttpResponse:
    can_join = user.role == invitation.role == Role.LEARNER and not is_synthetic(user)
    if can_join and request.method == "POST":
        joining.accept(invitation, user)
        return redirect("core:home")
    return render(request, "invitations/accept.html", {"invitation": invitation, "can_join": can_join})


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    if not OpenSignUp.objects.exists():
        raise Http404
    form = AccountForm(posted(request), instance=User(role=Role.LEARNER))
    if form.is_valid():
        if throttle.admit(f"sign-up:{form.cleaned_data['username']}", _address(request)):
            login(request, form.save())
            return redirect("core:home")
        form.add_error(None, _("Too many tries. Wait %d minutes.") % throttle.WINDOW_MINUTES)
    return render(request, "invitations/join.html", {"form": form})


def _address(request: HttpRequest) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))
