"""What the lip switch stores. The phrases that a person sends are no part of it."""

from typing import NamedTuple, Self

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from analysis.switching.codes import Code, codes
from analysis.switching.gate import Range
from analysis.switching.switch import Mode, Rules
from lipweb.accounts.models import User

COUNTED_PLACES = 16
MODES = [(Mode.SLOTS.value, _("Keep time with a metronome")), (Mode.COUNT.value, _("Count openings, in my own time"))]
SLOT_CHOICES = [(slots, f"{slots} ({2**slots})") for slots in range(1, 6)]


def starter_phrases() -> list[str]:
    """The most urgent come first, where the codes are easiest."""
    return [
        gettext("Yes"),
        gettext("No"),
        gettext("I need help"),
        gettext("I am in pain"),
        gettext("I need the toilet"),
        gettext("I am thirsty"),
        gettext("I am hungry"),
        gettext("Please move me"),
        gettext("I am cold"),
        gettext("I am hot"),
        gettext("I am tired"),
        gettext("Thank you"),
        gettext("Please say that again"),
        gettext("Please call my family"),
        gettext("Please stop"),
        gettext("Please wait"),
    ]


def _between(least: float, most: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Place(NamedTuple):
    """A place on the board. It has no code when openings are counted: `number` + 1 of them choose it."""

    number: int
    phrase: str
    code: Code | None


class Board(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="switch_board")
    phrases = models.JSONField(default=starter_phrases)  # by place; those past the last place wait for more slots
    mode = models.CharField(_("how to choose a phrase"), max_length=8, choices=MODES, default=Mode.SLOTS.value)
    slots = models.PositiveSmallIntegerField(_("time slots (and phrases)"), choices=SLOT_CHOICES, default=4)
    slot_s = models.FloatField(_("seconds for each slot"), default=0.6, validators=_between(0.4, 4))
    pause_s = models.FloatField(_("seconds closed that end a count"), default=2.0, validators=_between(1, 8))
    hold_s = models.FloatField(_("seconds to hold open"), default=1.0, validators=_between(1, 4))
    range_json = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Phrase board of {self.user}"

    @classmethod
    def of(cls, user: User) -> Self:
        """The starter board is not saved until it is changed or calibrated."""
        return cls.objects.filter(user=user).first() or cls(user=user)

    @property
    def places(self) -> list[Place]:
        every = codes(self.slots) if self.mode == Mode.SLOTS else [None] * COUNTED_PLACES
        phrases = dict(enumerate(self.phrases))
        return [Place(number, phrases.get(number, ""), code) for number, code in enumerate(every)]

    @property
    def out_of_reach(self) -> list[str]:
        return list(filter(None, self.phrases[len(self.places) :]))

    @property
    def rules(self) -> Rules:
        filled = frozenset(place.number for place in self.places if place.phrase)
        return Rules(filled, Mode(self.mode), self.slots, self.slot_s, self.hold_s, self.pause_s)

    @property
    def lip_range(self) -> Range | None:
        return Range.from_json(self.range_json) if self.range_json else None

    def save_range(self) -> None:
        """Leaves the phrases alone, which may have been edited since this was read."""
        Board.objects.update_or_create(user_id=self.user_id, defaults={"range_json": self.range_json})
