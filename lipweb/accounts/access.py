"""Who may open a view. Every view needs a login already, unless it is marked `login_not_required`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from lipweb.accounts.models import Role, User

View = TypeVar("View", bound=Callable[..., Any])


class UserRequest(HttpRequest):
    """The type of a request that has passed the login check."""

    user: User


def role_required(*roles: Role) -> Callable[[View], View]:
    """Answer 403 to users of any other role."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: UserRequest, *args: Any, **kwargs: Any) -> Any:
            if request.user.role not in roles:
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return cast(View, checked)

    return decorate


admin_required = role_required(Role.ADMIN)
