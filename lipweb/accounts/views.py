"""A user's own account."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from lipweb.accounts import first_admin
from lipweb.accounts.access import UserRequest
from lipweb.accounts.forms import ChangePasswordForm, FirstAdminForm, LoginForm, ProfileForm
from lipweb.accounts.models import Role, User
from lipweb.core.forms import posted
from lipweb.invitations.models import OpenSignUp


class LoginView(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = LoginForm
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        may_sign_up = OpenSignUp.objects.exists()
        return super().get_context_data(needs_admin=first_admin.is_needed(), may_sign_up=may_sign_up, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        User.objects.filter(pk=form.get_user().pk, time_zone="").update(time_zone=form.cleaned_data["time_zone"])
        return super().form_valid(form)


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not first_admin.accepts(token):
        return render(request, "accounts/setup_used.html", status=404)
    form = FirstAdminForm(posted(request), instance=User(role=Role.ADMIN))
    if form.is_valid():
        login(request, form.save())
        return redirect("core:home")
    return render(request, "accounts/setup.html", {"form": form})


def profile(request: UserRequest) -> HttpResponse:
    user = User.objects.get(pk=request.user.pk)
    form = ProfileForm(posted(request), instance=user, initial={"time_zone": timezone.get_current_timezone_name()})
    if form.is_valid():
        form.save()
        messages.success(request, _("Your account is saved."))
        return redirect("accounts:profile")
    return render(request, "accounts/profile.html", {"form": form})


def change_password(request: UserRequest) -> HttpResponse:
    form = ChangePasswordForm(request.user, posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password is changed."))
        return redirect("accounts:profile")
    return render(request, "accounts/password.html", {"form": form})
