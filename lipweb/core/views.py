from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from lipweb.core.navigation import home_cards


def home(request: HttpRequest) -> HttpResponse:
    return render(request, "core/home.html", {"cards": home_cards(request)})
