from collections.abc import Iterable

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse

from lipweb.hosting.certificates import authority_path
from lipweb.hosting.health import report


@login_not_required
def health(request: HttpRequest, parts: Iterable[str]) -> HttpResponse:
    is_well, text = report(parts)
    return HttpResponse(text, content_type="text/plain", status=200 if is_well else 503)


@login_not_required
def certificate(request: HttpRequest) -> HttpResponse:
    if not authority_path().exists():
        raise Http404
    return HttpResponse(authority_path().read_bytes(), content_type="application/x-x509-ca-cert")
