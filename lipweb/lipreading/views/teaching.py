from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render

from lipweb.accounts.access import UserRequest
from lipweb.corpora.access import get_corpus
from lipweb.corpora.jobs import start_job
from lipweb.lipreading.choices import Kind
from lipweb.lipreading.jobs import FIND_ITEMS
from lipweb.lipreading.models import Item, Release


def tab(request: UserRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    if action := request.POST.get("action"):
        with transaction.atomic():
            if action == "release":
                Release.objects.get_or_create(corpus=corpus)
                start_job(FIND_ITEMS, corpus, request.user)
            elif action == "withdraw":
                Release.objects.filter(corpus=corpus).delete()
        return redirect(request.path)
    items = Item.objects.filter(release=corpus.pk)
    counts = {"items": Count("pk"), "labels": Count("label", distinct=True), "looks": Count("look", distinct=True)}
    context = {
        "corpus": corpus,
        "release": Release.objects.filter(corpus=corpus).first(),
        "kinds": [{"name": kind.label, **items.filter(kind=kind).aggregate(**counts)} for kind in Kind],
        "used": items.values("recording").distinct().count(),
        "videos": corpus.recordings.filter(kind="video").count(),
    }
    return render(request, "lipreading/teaching.html", context)
