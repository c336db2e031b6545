from itertools import permutations

import pytest

from analysis.errors import InputError
from analysis.phonetics.vowels import vowel_set, vowel_sets


@pytest.mark.parametrize(("language", "count"), [("en", 9), ("French", 13), (" JA ", 5), ("hungarian", 9)])
def test_sets_load_by_code_or_name(language, count):
    assert len(vowel_set(language).practised) == count


def test_unknown_language_lists_the_known_ones():
    with pytest.raises(InputError, match=r"fr \(French\)"):
        vowel_set("Klingon")


def test_french_visemes_and_look_alikes():
    french = vowel_set("fr")
    members = {name: {vowel.ipa for vowel in french.vowels if vowel.viseme == name} for name in french.visemes}
    assert members == {
        "open": {"a", "ɛ̃", "i", "e", "ɛ"},
        "open-round": {"ɑ̃", "ɔ", "œ"},
        "small-round": {"ɔ̃", "y", "o", "ø", "u"},
    }
    assert french.find("y").target == french.find("u").target
    assert french.find("ɛ").group == french.find("ɛ̃").group


def test_diphthongs_serve_corpora_but_not_practice():
    english = vowel_set("en")
    assert english.find("oʊ").viseme == "round"
    assert english.find("oʊ") not in english.practised
    assert english.find("p") is None


@pytest.mark.parametrize("vowels", vowel_sets().values(), ids=vowel_sets())
def test_no_target_holds_closed_lips_or_the_centre_of_another(vowels):
    assert {vowel.group for vowel in vowels.practised} == set(vowels.groups)
    assert all(target.distance(0, 0) > 1 for target in vowels.groups.values())
    assert all(one.distance(other.a, other.b) > 1 for one, other in permutations(vowels.groups.values(), 2))
