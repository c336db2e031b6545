"""The admin's pages for other people's accounts."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from lipweb.accounts import passwords
from lipweb.accounts.access import UserRequest, admin_required
from lipweb.accounts.forms import NewUserForm, PersonForm, ResetPasswordForm
from lipweb.accounts.models import User
from lipweb.core.forms import posted
from lipweb.privacy.changes import access_changed

PEOPLE_PER_PAGE = 50


@admin_required
def index(request: UserRequest) -> HttpResponse:
    search = request.GET.get("q", "").strip()
    people = User.objects.filter(Q(username__icontains=search) | Q(name__icontains=search)).order_by(Lower("username"))
    page = Paginator(people, PEOPLE_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "accounts/people.html", {"page": page, "search": search})


@admin_required
def add(request: UserRequest) -> HttpResponse:
    form = NewUserForm(posted(request))
    if form.is_valid():
        messages.success(request, _("%(name)s can now log in.") % {"name": form.save()})
        return redirect("accounts:people")
    return render(request, "accounts/add_person.html", {"form": form})


@admin_required
def edit(request: UserRequest, pk: int) -> HttpResponse:
    person = _someone_else(request, pk)
    form = PersonForm(posted(request), instance=person)
    if form.is_valid():
        messages.success(request, _("%(name)s is saved.") % {"name": form.save()})
        access_changed(person.pk)
        return redirect("accounts:people")
    return render(request, "accounts/person.html", {"form": form, "person": person})


@admin_required
def reset_password(request: UserRequest, pk: int) -> HttpResponse:
    person = _someone_else(request, pk)
    form = ResetPasswordForm(person, posted(request))
    if form.is_valid():
        passwords.reset(form, by=request.user)
        messages.success(request, _("%(name)s has a new password.") % {"name": person})
        return redirect("accounts:people")
    return render(request, "accounts/reset_password.html", {"form": form, "person": person})


def _someone_else(request: UserRequest, pk: int) -> User:
    """Admins cannot demote or lock themselves, so the site always keeps one."""
    return get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=pk)
