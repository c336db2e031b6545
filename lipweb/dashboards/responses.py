"""What the views of a corpus's results have in common."""

import math
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.cache import add_never_cache_headers

from analysis.errors import InputError
from analysis.formats.tables import write_csv


def for_scripts(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Bad input becomes JSON that the page can show, and no face is left in the browser's cache."""

    @wraps(view)
    def answer(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            response = view(request, *args, **kwargs)
        except InputError as error:
            response = JsonResponse({"error": str(error)[:1].upper() + str(error)[1:]}, status=400)
        add_never_cache_headers(response)
        return response

    return answer


def csv_download(name: str, header: list[str], rows: Iterable[Iterable[Any]]) -> HttpResponse:
    """With a byte order mark, by which Excel knows UTF-8."""
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    response = HttpResponse("\ufeff", "text/csv; charset=utf-8", headers=disposition)
    write_csv(response, header, rows)
    return response


def number_in(request: HttpRequest, name: str, most: float = 1e9) -> float:
    """A query's number, kept between 0 and `most`. Anything else counts as 0."""
    try:
        value = float(request.GET.get(name, ""))
    except ValueError:
        return 0.0
    return 0.0 if math.isnan(value) else min(max(value, 0.0), most)


def choice_in(request: HttpRequest, name: str, choices: list[str]) -> str:
    """The query's choice, or else the first. Empty if there is nothing to choose from."""
    return chosen if (chosen := request.GET.get(name)) in choices and chosen else next(iter(choices), "")
