from dataclasses import replace
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from analysis.coaching.exercises import Exercise
from analysis.coaching.feedback import Level
from analysis.phonetics.vowels import VowelSet, vowel_set, vowel_sets
from lipweb.accounts.access import UserRequest
from lipweb.accounts.models import User
from lipweb.practice import demo, screen, sessions, target_sets, wording
from lipweb.practice import progress as figures
from lipweb.practice.forms import ExerciseForm
from lipweb.practice.models import Session, Trial
from lipweb.privacy.consent import camera_consent_required

SESSIONS_PER_PAGE = 15
DAY_S = 24 * 3600


def choose(request: UserRequest) -> HttpResponse:
    latest = request.user.practice_sessions.order_by("-started_at").first()
    language = _chosen_vowels(request, latest).code
    offered = target_sets.offered(request.user, language)
    targets = offered.get(request.GET.get("targets", "")) or next(iter(offered.values()))
    vowels = targets.regroup(language)
    posted = request.POST if request.method == "POST" else None
    form = ExerciseForm(vowels, posted, measure_widest=bool(latest and latest.plan.measure_widest))
    if targets.key == target_sets.OWN:  # fitting these is the therapist's job
        del form.fields["measure_widest"]
    if form.is_valid():
        plan = replace(form.plan(), resting_width=targets.resting_width)
        return redirect(sessions.start(request.user, language, form.kind, plan, target_set=targets.key))
    context = {"form": form, "groups": screen.groups(vowels), "targets": targets, "offered": offered.values()}
    return render(request, "practice/choose.html", context | _languages(vowels, list(vowel_sets())))


@camera_consent_required
def session(request: UserRequest, session_id: UUID) -> HttpResponse:
    found = _own_session(request, session_id)
    if found.ended_at:
        return redirect(found)
    summary_url = reverse("practice:summary", args=[found.pk])
    data = screen.screen_data(found.language, found.plan, socket=f"/ws/practice/{found.pk}/", summary=summary_url)
    data["startsItself"] = found.exercise == Exercise.ASSIGNED
    return render(request, "practice/session.html", {"session": found, "data": data})


def demonstration(request: UserRequest) -> HttpResponse:
    talker_url = reverse("practice:talker", args=[0, 0]).removesuffix("0/0.jpg")
    data = screen.screen_data(demo.LANGUAGE, demo.plan(), socket="/ws/practice/demo/", talker=talker_url)
    return render(request, "practice/session.html", {"data": data})


@cache_control(private=True, max_age=DAY_S)
def talker(request: UserRequest, a_percent: int, b_percent: int) -> HttpResponse:
    if a_percent > demo.MOST_A_PERCENT or b_percent > demo.MOST_B_PERCENT:
        raise Http404
    return HttpResponse(demo.picture(a_percent, b_percent), content_type="image/jpeg")


@require_POST
def finish(request: UserRequest, session_id: UUID) -> HttpResponse:
    found = _own_session(request, session_id)
    if sessions.end(found):
        return redirect("practice:summary", session_id)
    return redirect("core:home" if found.exercise in (Exercise.ASSIGNED, Exercise.MODEL) else "practice:choose")


def summary(request: UserRequest, session_id: UUID) -> HttpResponse:
    found = _own_session(request, session_id)
    if found.exercise == Exercise.MODEL:
        return redirect(reverse("targets:model", query={"language": found.language}))
    if found.feedback_level == Level.NONE:
        return render(request, "practice/thanks.html")
    vowels, trials, cues = vowel_set(found.language), found.trials.all(), wording.cues()
    context = {
        "session": found,
        "totals": trials.aggregate(**figures.counts()),
        "tries": [(trial, vowels.find(trial.ipa), cues.get(trial.cue, "")) for trial in trials.order_by("number")],
        "charts": {"plane": figures.plane(trials)},
    }
    return render(request, "practice/summary.html", context)


def progress(request: UserRequest) -> HttpResponse:
    practised = _practised(request.user)
    vowels = _chosen_vowels(request, practised.first())
    trials = Trial.objects.filter(session__user=request.user, session__language=vowels.code)
    trials = trials.exclude(feedback_level=Level.NONE)
    rows, days = figures.by_vowel(trials, vowels), figures.by_day(trials)
    page = Paginator(practised.filter(language=vowels.code), SESSIONS_PER_PAGE).get_page(request.GET.get("page"))
    shown = practised.filter(pk__in=[found.pk for found in page]).annotate(**figures.counts("trials__"))
    context = {
        "totals": {name: sum(row[name] for row in rows) for name in figures.counts()},
        "rows": rows,
        "page": page,
        "sessions": shown,
        "charts": {"days": days, "vowels": rows, "plane": figures.plane(trials)},
        **_languages(vowels, sorted(practised.order_by().values_list("language", flat=True).distinct())),
    }
    return render(request, "practice/progress.html", context)


def home_card(request: UserRequest) -> dict[str, Any]:
    latest = _practised(request.user).first()
    return {"unfinished": latest if latest and not latest.ended_at else None}


def _own_session(request: UserRequest, session_id: UUID) -> Session:
    return get_object_or_404(request.user.practice_sessions, pk=session_id)


def _practised(user: User) -> QuerySet[Session]:
    """Sessions that hold a trial, newest first. A probe's results are for the therapist."""
    told = user.practice_sessions.exclude(feedback_level=Level.NONE)
    return told.filter(Exists(Trial.objects.filter(session=OuterRef("pk")))).order_by("-started_at")


def _chosen_vowels(request: UserRequest, latest: Session | None) -> VowelSet:
    usual = latest or getattr(request.user, "patient", None)
    code = request.GET.get("language") or (usual.language if usual else get_language())
    if code not in vowel_sets():
        raise Http404
    return vowel_sets()[code]


def _languages(current: VowelSet, codes: list[str]) -> dict[str, Any]:
    names = [(code, wording.language_name(vowel_set(code).name)) for code in codes]
    return {"vowel_set": current, "languages": names}
