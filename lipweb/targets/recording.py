"""The therapist records their own model of each vowel."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from analysis.coaching.exercises import Exercise, plan_series
from analysis.coaching.feedback import Level
from analysis.phonetics.vowels import vowel_sets
from lipweb.accounts.access import UserRequest, role_required
from lipweb.accounts.models import Role
from lipweb.caseload.forms import language_choices
from lipweb.practice import screen, sessions
from lipweb.targets import offers

TAKES = 2  # of each vowel


@role_required(Role.THERAPIST)
def model(request: UserRequest) -> HttpResponse:
    vowels = vowel_sets().get(request.GET.get("language", "en"))
    if vowels is None:
        raise Http404
    if request.method == "POST":
        everything = [vowel.ipa for vowel in vowels.practised]
        wanted = [ipa for ipa in everything if ipa == request.POST.get("vowel")] or everything
        # As in a probe, no target is shown: it would pull the model toward the starter shapes.
        plan = plan_series(vowels, wanted * TAKES, Level.NONE)
        return redirect(sessions.start(request.user, vowels.code, Exercise.MODEL, plan))
    recorded = offers.own_model(request.user, vowels.code)
    context = {
        "vowel_set": vowels,
        "languages": language_choices(),
        "recorded": offers.recorded_shapes(request.user, vowels.code),
        "groups": screen.groups(vowels, shown=recorded.groups),
        "targets": recorded.groups,
    }
    return render(request, "targets/model.html", context)
