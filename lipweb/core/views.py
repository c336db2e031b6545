from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from lipweb.core.navigation import home_cards


def home(request: HttpRequest) -> HttpResponse:
    return render(request, "core/home.html", {"cards": home_cards(request)})


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")
