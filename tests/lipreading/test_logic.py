"""Items, noise, views and the choice of questions, with no site."""

import math
import random
from collections import Counter
from io import BytesIO
from itertools import count

import numpy as np
import pytest

from analysis.corpus.labelling import LabelReader
from analysis.corpus.records import Source
from analysis.formats.annotations import Interval, Tier, format_textgrid
from analysis.lipreading import drills, model
from analysis.lipreading.consonants import find_consonant
from analysis.lipreading.experiments import fixed_list, recognition_interval
from analysis.lipreading.items import Kind, find_items
from analysis.lipreading.noise import for_playing, momentary_noise
from analysis.lipreading.views import BACKGROUND_RGB, MODEL_RGB, WIDTH_PX, Show
from analysis.phonetics.vowels import vowel_sets
from analysis.synthetic import OPEN, ROUND, Segment

LOOKS = {item.label: item.look for item in model.model_items("en", Kind.VOWEL)}


def items_in(language="en", **tiers):
    """Each tier is a string of labels, each followed by its length in tenths of a second."""

    def intervals(text):
        labels, ends = text.split()[::2], np.cumsum([0, *map(int, text.split()[1::2])]) / 10
        return [Interval(*ends[index : index + 2].tolist(), label.strip("_")) for index, label in enumerate(labels)]

    grid = format_textgrid([Tier(name, intervals(text)) for name, text in tiers.items()]).encode()
    labels = LabelReader(lambda path: BytesIO(grid), language).read(
        Source("a.mp4", "video", "a", annotations=("a.TextGrid",))
    )
    return {(item.kind, item.label): item for item in find_items(labels, 5.0)}


def test_vowels_consonants_between_vowels_and_words_are_found():
    found = items_in(words="_ 3 Bee, 2 pea 2 _ 1 two 2", phones="_ 3 B 1 IY1 1 P 1 IY1 1 sil 1 T 1 UW1 1")
    assert {label for _, label in found} == {"i", "u", "p", "bee", "pea", "two"}  # /b/ and /t/ follow pauses
    assert found["consonant", "p"][2:] == ("lips-together", 0.4, 0.7)
    assert found["vowel", "i"][3:] == pytest.approx((0.5, 0.9))  # with nothing of the vowel before it
    assert found["word", "bee"].look == found["word", "pea"].look != found["word", "two"].look


def test_words_labelled_with_vowels_alone_are_not_taken_to_look_alike():
    found = items_in(words="bee 3 she 3", vowels="_ 2 IY 1 _ 2 IY 1")
    assert found["word", "bee"].look != found["word", "she"].look


def test_another_language_and_alphabet_give_the_same_items():
    assert items_in("fr", phones="a 2 S 1 O~ 2") == items_in("fr", phones="a 2 ʃ 1 ɔ̃ 2")
    assert ("consonant", "ʃ") in items_in("fr", phones="a 2 S 1 O~ 2")


@pytest.mark.parametrize(
    ("label", "alphabet", "ipa"),
    [
        ("CH", "arpabet", "tʃ"),
        ("S", "arpabet", "s"),
        ("Y_B", "arpabet", "j"),
        ("S", "sampa", "ʃ"),
        ("t͡ʃː", "ipa", "tʃ"),
        ("j", "romaji", "dʒ"),
    ],
)
def test_consonants_are_read_by_their_alphabet(label, alphabet, ipa):
    assert find_consonant(label, alphabet).ipa == ipa


@pytest.mark.parametrize("snr_db", [-18, -6, 10])
def test_the_noise_is_white_and_keeps_its_ratio_in_every_5_ms(snr_db):
    chance = np.random.default_rng(0)
    speech = np.sin(np.arange(24_000) / 7) * np.repeat(10 ** chance.uniform(0, 3, 200), 120)
    speech[:1200] = 0
    noise = momentary_noise(speech, 24_000, snr_db, chance)
    speech_power, noise_power = ((part.reshape(-1, 120) ** 2).sum(axis=1) for part in (speech, noise))
    assert not noise_power[:10].any()
    assert 10 * np.log10(speech_power[10:] / noise_power[10:]) == pytest.approx(snr_db)
    bands = (abs(np.fft.rfft(noise)[:12_000]) ** 2).reshape(4, -1).mean(axis=1)
    assert bands.max() / bands.min() < 1.5


def test_noise_is_no_louder_than_clean_speech_and_never_clips():
    speech, chance = 30_000 * np.sin(np.arange(12_000) / 7), np.random.default_rng(0)
    clean, noisy = (for_playing(speech, 24_000, snr_db, chance) for snr_db in (None, -30))
    assert noisy.std() == pytest.approx(clean.std(), rel=0.01)
    assert abs(noisy).max() < 30_000


def test_each_view_takes_more_away():
    face, mouth, lips, ellipses, sound = (next(model.model_pictures([Segment("", OPEN, 1)], show))[1] for show in Show)
    background = [(rgb == BACKGROUND_RGB).all(axis=2) for rgb in (face, mouth, lips, ellipses, sound)]
    assert [round(part.mean()) for part in background] == [0, 0, 1, 1, 1]
    assert background[2][180, 240] and background[3][180, 240], "the inside of the mouth is hidden"
    assert (lips == mouth)[~background[2]].mean() > 0.9
    assert (ellipses == MODEL_RGB).all(axis=2)[~background[3]].mean() > 0.9
    assert background[4].all()


@pytest.mark.parametrize("shape", [OPEN, ROUND])
def test_the_inner_ellipse_has_the_openings_size(shape):
    lips = (next(model.model_pictures([Segment("", shape, 1)], Show.ELLIPSES))[1][..., 0] > 120).astype(int)
    hole = (np.maximum.accumulate(lips) & np.maximum.accumulate(lips[::-1])[::-1]) - lips
    sizes_mm = np.array([hole.any(axis=0).sum(), hole.any(axis=1).sum()]) * 1.05 * 89 / WIDTH_PX
    assert sizes_mm == pytest.approx((shape.a_mm, shape.b_mm), rel=0.1)


@pytest.mark.parametrize("language", vowel_sets())
@pytest.mark.parametrize("kind", Kind)
def test_the_model_says_all_of_its_items(language, kind):
    items = model.model_items(language, kind)
    assert len({item.look for item in items}) >= 3
    scripts = [model.model_script(language, kind, item.label, random.Random(0)) for item in items]
    assert len({tuple(segment.shape for segment in script) for script in scripts}) >= len({item.look for item in items})
    if kind != Kind.WORD:
        assert len({sum(segment.duration_s for segment in script) for script in scripts}) == 1, "length is no clue"


def test_what_looks_alike_is_right_unless_it_can_be_heard():
    assert drills.judge("i", "ɪ", LOOKS, by_look=True) == "alike"
    assert drills.judge("i", "ɪ", LOOKS, by_look=False) == "wrong"
    assert drills.judge("i", "u", LOOKS, by_look=True) == "wrong"


def test_questions_gather_on_a_confusion_and_leave_it_once_it_is_mastered():
    def contrasts(history):
        chance = random.Random(0)
        questions = [drills.next_question(LOOKS, history, chance) for _ in range(1000)]
        return sum(said == "ɑ" and "ɔ" in choices for said, choices in questions)

    mastered = [drills.Answer(label, label, True) for label in LOOKS] * 8
    muddled = [drills.Answer("ɑ", "ɔ", False) if answer.said == "ɑ" else answer for answer in mastered[:36]]
    assert contrasts(muddled) > 5 * contrasts([])
    assert contrasts(mastered + muddled) < contrasts(muddled) / 2


def test_the_choices_do_not_give_the_answer_away():
    chance = random.Random(0)
    questions = [drills.next_question(LOOKS, [], chance) for _ in range(2000)]
    assert all(
        max(Counter(map(LOOKS.get, choices)).values()) <= 2 and len(set(choices)) == 4 for _, choices in questions
    )
    places = Counter(choices.index(said) for said, choices in questions)
    assert all(math.isclose(times, 500, abs_tol=70) for times in places.values())


def test_an_experiments_list_is_balanced_and_shows_each_token_in_every_view():
    tokens = {"a": map("a{}".format, count()), "b": map("b{}".format, count()), "c": iter(["c0"])}
    pairs = fixed_list(tokens, 7, ["face", "lips"], random.Random(0))
    assert Counter(token[0] for token, show in pairs if show == "face") == {"a": 3, "b": 3, "c": 1}
    assert set(Counter(token for token, _ in pairs).values()) == {2}
    assert [show for _, show in pairs] != ["face", "lips"] * 7


def test_intervals_are_wilsons_and_widen_when_participants_differ():
    assert recognition_interval([5] * 10, [10] * 10) == pytest.approx([0.404, 0.596], abs=0.001)
    assert recognition_interval([0, 10] * 5, [10] * 10) == pytest.approx([0.227, 0.773], abs=0.001)  # as 9 answers
