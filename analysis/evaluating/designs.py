"""What an experiment with a classifier is to do. Light to import, for forms and command lines."""

from collections.abc import Iterable
from dataclasses import dataclass

from analysis.corpus.paths import folded
from analysis.corpus.records import Speaker
from analysis.errors import InputError

SPLITS = {
    "clip": "{folds} folds by recording",
    "random": "80/20 by token",
    "speaker": "leave one speaker out",
}
FOLDS = (2, 20)
MOST_SEED = 2**32 - 1


@dataclass(frozen=True)
class Design:
    """`sex`, `age_group` and `speakers` narrow the corpus. `train_on` makes the speaker split a single fold."""

    classifier: str = "default"
    split: str = "clip"
    folds: int = 5
    seed: int = 0
    raw: bool = False
    sex: str = ""
    age_group: str = ""
    speakers: tuple[str, ...] = ()
    train_on: tuple[str, ...] = ()
    shuffled: bool = False  # deals the labels out at random, to show what chance scores
    curve: bool = False  # also trains on parts of the first fold

    def __post_init__(self) -> None:
        if self.split not in SPLITS:
            raise InputError(f"There is no split {self.split!r}. Choose one of: {', '.join(SPLITS)}.")
        if not FOLDS[0] <= self.folds <= FOLDS[1]:
            raise InputError(f"The number of folds must be from {FOLDS[0]} to {FOLDS[1]}.")
        if not 0 <= self.seed <= MOST_SEED:
            raise InputError(f"The seed must be from 0 to {MOST_SEED}.")
        if self.train_on and self.split != "speaker":
            raise InputError("Naming the speakers to train on goes with the speaker split.")

    def split_name(self, folds: int) -> str:
        """What must stand beside every figure."""
        how = SPLITS[self.split].format(folds=folds)
        if self.train_on:
            how = f"trained on {', '.join(self.train_on)}, tested on the other speakers"
        only = ", ".join(filter(None, (self.sex, self.age_group, *self.speakers)))
        return how + (f", {only} only" if only else "") + (", labels shuffled" if self.shuffled else "")

    def admitted(self, speakers: Iterable[Speaker]) -> set[str]:
        """The names of those who pass the filters."""
        known = {folded(speaker.name): speaker for speaker in speakers}
        if unknown := [name for name in (*self.speakers, *self.train_on) if folded(name) not in known]:
            raise InputError(f"There is no speaker {unknown[0]!r}. Some that there are: {', '.join([*known][:10])}.")
        names = {
            speaker.name
            for speaker in ([known[folded(name)] for name in self.speakers] or known.values())
            if folded(self.sex) in ("", folded(speaker.sex))
            and folded(self.age_group) in ("", folded(speaker.age_group))
        }
        if known and not names:
            some = [f"{one.name} ({one.sex or '?'}, {one.age_group or '?'})" for one in known.values()][:10]
            raise InputError(f"No speaker passes the filter. A manifest gives sex and age group: {', '.join(some)}.")
        return names
