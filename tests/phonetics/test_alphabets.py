import pytest

from analysis.phonetics.alphabets import NotVowel, map_label
from analysis.phonetics.vowels import vowel_sets


@pytest.mark.parametrize(
    ("alphabet", "language", "labels", "vowels"),
    [
        ("ipa", "en", "ˈiː ɑː əʊ a͡ɪ aj ɜː ɒ /æ/ \\ef", "i ɑ oʊ aɪ aɪ ɝ ɑ æ ɛ"),
        ("ipa", "fr", "ɛ̃ ã õ ɑ ø", "ɛ̃ ɑ̃ ɔ̃ a ø"),
        ("ipa", "hu", "aː eː ɒ øː", "aː eː ɒ ø"),
        ("ipa", "ja", "ɯ̥ u aː e̞", "ɯ ɯ a e"),
        ("sampa", "fr", "A/ O/ O~ a~ U~/ 2 9 E e", "a o ɔ̃ ɑ̃ ɛ̃ ø œ ɛ e"),
        ("sampa", "en", '{ @U "i: V e 3: @', "æ oʊ i ʌ ɛ ɝ ə"),
        ("x-sampa", "en", "3` @` I\\ a_^I", "ɝ ɚ ɨ aɪ"),
        ("x-sampa", "ja", "M_0 M:", "ɯ ɯ"),
        ("arpabet", "en", "AA1 ah AH0 AH2 ER0 ER1 IY1_E ux", "ɑ ʌ ə ʌ ɚ ɝ i ʉ"),
        ("romaji", "ja", "a U ō shi kyo ee", "a ɯ o i o e"),
        ("kana", "ja", "あ が キャ ぴゅ ソー ｱ ふぇ", "a a a ɯ o a e"),
    ],
)
def test_vowels(alphabet, language, labels, vowels):
    assert [map_label(label, alphabet, language).ipa for label in labels.split()] == vowels.split()


@pytest.mark.parametrize(
    ("label", "alphabet", "language", "kind"),
    [
        ("tS", "sampa", "fr", NotVowel.CONSONANT),
        ("t͡ʃ", "ipa", "en", NotVowel.CONSONANT),
        ("ん", "kana", "ja", NotVowel.CONSONANT),
        ("silB", "romaji", "ja", NotVowel.PAUSE),
        ("@", "sampa", "fr", NotVowel.FOREIGN),
        ("blue", "arpabet", "en", NotVowel.UNMAPPED),
        ("あめ", "kana", "ja", NotVowel.UNMAPPED),
    ],
)
def test_other_labels(label, alphabet, language, kind):
    assert map_label(label, alphabet, language) is kind


def test_every_vowel_of_every_language_maps_to_itself():
    for code, vowels in vowel_sets().items():
        assert tuple(map_label(vowel.ipa, "ipa", code) for vowel in vowels.vowels) == vowels.vowels
