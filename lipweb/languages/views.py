from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase
from django.views.i18n import JavaScriptCatalog

from lipweb.languages.choosing import page_language


@login_not_required
def catalogue(request: HttpRequest) -> HttpResponseBase:
    with page_language(request.GET):
        return JavaScriptCatalog.as_view()(request)
