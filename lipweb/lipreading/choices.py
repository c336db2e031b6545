"""The settings of a drill, in the user's words."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Kind(models.TextChoices):
    VOWEL = "vowel", _("Vowels")
    CONSONANT = "consonant", _("Consonants")
    WORD = "word", _("Words")


class Show(models.TextChoices):
    FACE = "face", _("Whole face")
    MOUTH = "mouth", _("Mouth")
    LIPS = "lips", _("Lips only")
    ELLIPSES = "ellipses", _("Two ellipses")
    SOUND = "sound", _("Sound only")


class Sound(models.TextChoices):
    OFF = "off", _("No sound")
    CLEAN = "clean", _("Clean sound")
    NOISE = "noise", _("In noise")


LOOK_NAMES = {
    "spread": _("Spread"),
    "open": _("Open"),
    "round": _("Round"),
    "open-round": _("Open and round"),
    "small-round": _("Small and round"),
    "lips-together": _("Lips together"),
    "lip-to-teeth": _("Lip to teeth"),
    "rounded": _("Rounded"),
    "tongue-to-teeth": _("Tongue to teeth"),
    "pushed-out": _("Lips pushed out"),
    "teeth-close": _("Teeth close"),
    "tongue-tip": _("Tongue tip up"),
    "hidden": _("Made at the back"),
}
