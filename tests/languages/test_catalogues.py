"""The catalogues against the code. To mend a failure, run scripts/translations.py and translate what it lists."""

from functools import cache

import pytest
from babel.messages import Catalog
from django.conf import settings

from scripts import translations

source_strings = cache(translations.source_strings)
each_catalogue = pytest.mark.parametrize(
    ("language", "domain"),
    [(code, domain) for code, _ in settings.LANGUAGES if code != "en" for domain in translations.LEARNER_FILES],
)


@each_catalogue
def test_every_learner_string_is_translated_with_its_placeholders(language, domain):
    assert len(source_strings(domain)) > 50
    assert list(translations.faults(source_strings(domain), translations.read_catalogue(language, domain))) == []


@each_catalogue
def test_compiled_file_is_up_to_date(language, domain):
    stored = translations.po_path(language, domain).with_suffix(".mo").read_bytes()
    is_current = stored == translations.compiled(translations.read_catalogue(language, domain))
    assert is_current, "Run scripts/translations.py"


def test_every_listed_file_exists():
    """Otherwise a file that was renamed would drop out of the check unnoticed."""
    patterns = [pattern for listed in translations.LEARNER_FILES.values() for pattern in listed]
    assert [pattern for pattern in patterns if not any(translations.ROOT.glob(pattern))] == []


@pytest.mark.parametrize(
    ("french", "fault"),
    [
        (None, "untranslated"),
        ("", "untranslated"),
        ("Bonjour %(nom)s, %d", "placeholders differ"),
        ("Bonjour %(name)s", "placeholders differ"),
        ("Bonjour %(name)s, %d %", "placeholders differ"),
    ],
)
def test_a_faulty_translation_is_named(french, fault):
    english, strings, catalogue = "Hello %(name)s, %d", Catalog(), Catalog()
    strings.add(english)
    if french is not None:
        catalogue.add(english, french)
    assert list(translations.faults(strings, catalogue)) == [f"{fault}: {english!r}"]
