"""The learner's words for the codes in vowel sets and trials."""

from django.utils.translation import gettext as _

from analysis.coaching.cues import Cue
from analysis.phonetics.vowels import Vowel


def language_name(name: str) -> str:
    names = {"English": _("English"), "French": _("French"), "Hungarian": _("Hungarian"), "Japanese": _("Japanese")}
    return names.get(name, name)


def group_name(group: str) -> str:
    return {
        "spread": _("Spread"),
        "half-open": _("Half open"),
        "open": _("Wide open"),
        "open-round": _("Open and round"),
        "small-round": _("Small and round"),
    }.get(group, group)


def cues() -> dict[str, str]:
    return {
        Cue.OPEN: _("Open wider"),
        Cue.CLOSE: _("Close a little"),
        Cue.ROUND: _("Round your lips"),
        Cue.SPREAD: _("Spread your lips"),
        Cue.PART: _("Open a little"),
        Cue.HOLD: _("Hold it still"),
        Cue.COPY: _("Make this shape"),
        Cue.SAY: _("Say this vowel and hold it"),
        Cue.RELAX: _("Relax your lips"),
        Cue.SHUT: _("Close your lips"),
        Cue.WIDEST: _("Open as wide as feels good"),
        Cue.READY: _("I can see your mouth"),
        Cue.PLAY: _("Try any shape"),
    }


def unseen(vowel: Vowel) -> str:
    """What the lips cannot show."""
    height, place = vowel.tongue.split()
    heights = {
        "high": _("Keep your tongue high."),
        "mid": _("Keep your tongue halfway up."),
        "low": _("Keep your tongue low."),
    }
    places = {"front": _("Bring it forward."), "central": _("Leave it in the middle."), "back": _("Pull it back.")}
    return " ".join([heights[height], places[place], *([_("Let air out through your nose.")] if vowel.nasal else [])])
