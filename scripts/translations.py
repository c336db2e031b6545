"""Refreshes and compiles the catalogues in lipweb/locale: `.venv/bin/python scripts/translations.py`.

It takes the strings of the learner's files alone, and lists those that are still to be translated.
"""

import re
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.utils.translation import templatize

ROOT = Path(__file__).resolve().parents[1]
LOCALE_DIR = ROOT / "lipweb" / "locale"
LANGUAGES = sorted(path.name for path in LOCALE_DIR.iterdir() if path.is_dir())

# By gettext domain. A folder's new files are taken in too, unless STAFF_FILES names them.
LEARNER_FILES = {
    "django": [
        "templates/*.html",
        *(f"templates/{app}/*" for app in ("core", "forms", "languages", "practice", "privacy")),
        *(f"templates/{app}/*" for app in ("lipreading", "lipswitch")),
        *(f"templates/accounts/{page}.html" for page in ("login", "password", "profile", "setup", "setup_used")),
        *(f"templates/invitations/{page}.html" for page in ("accept", "code", "join", "refused")),
        "templates/caseload/today.html",
        "templates/demo/inside_card.html",
        *(f"lipweb/{app}/**/*.py" for app in ("accounts", "invitations", "practice", "privacy")),
        *(f"lipweb/{app}/**/*.py" for app in ("lipreading", "lipswitch", "hosting")),
        # The access log names these parts of a record.
        *(f"lipweb/{app}/apps.py" for app in ("assignments", "caseload", "goals", "reports", "review", "targets")),
        *(f"lipweb/{app}/apps.py" for app in ("therapy", "watching")),
        "lipweb/assignments/work.py",
        "lipweb/caseload/templatetags/*.py",
        "lipweb/classifiers/publishing.py",
        "lipweb/targets/offers.py",
        "lipweb/targets/versions.py",
    ],
    "djangojs": [f"frontend/{folder}/*.js" for folder in ("shared", "practice", "lipreading", "lipswitch")],
}
STAFF_FILES = [
    "templates/privacy/delete.html",
    "templates/privacy/requests_card.html",
    *(f"templates/lipreading/{page}.html" for page in ("experiment", "experiments", "patient", "teaching")),
    "templates/lipswitch/patient.html",
    "lipweb/accounts/people.py",
    "lipweb/invitations/hosts.py",
    "lipweb/lipreading/jobs.py",
    *(f"lipweb/lipreading/views/{name}.py" for name in ("patients", "teaching")),
    "frontend/lipreading/dashboard.js",
]
# Which arguments of each function are text; "c" marks a context.
KEYWORDS = {
    **dict.fromkeys(("_", "gettext", "gettext_lazy", "gettext_noop")),
    **dict.fromkeys(("ngettext", "ngettext_lazy"), (1, 2)),
    **dict.fromkeys(("pgettext", "pgettext_lazy"), ((1, "c"), 2)),
}
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[\d.]*[a-z%]?|\{\w*\}|</?\w+")


def learner_files(domain: str) -> list[Path]:
    found = {path for pattern in LEARNER_FILES[domain] for path in ROOT.glob(pattern)}
    return sorted(found - {ROOT / name for name in STAFF_FILES})


def source_strings(domain: str) -> Catalog:
    strings = Catalog()
    for path in learner_files(domain):
        code = path.read_text(encoding="utf-8")
        if path.suffix not in (".py", ".js"):
            code = re.sub(r"(?m)^\s+", "", templatize(code))  # Python calls, which Babel wants without indents
        method = "javascript" if path.suffix == ".js" else "python"
        found = extract(method, BytesIO(code.encode()), KEYWORDS, options={"parse_template_string": True})
        for line, text, _comments, context in found:
            strings.add(text, locations=[(path.relative_to(ROOT).as_posix(), line)], context=context)
    return strings


def po_path(language: str, domain: str) -> Path:
    return LOCALE_DIR / language / "LC_MESSAGES" / f"{domain}.po"


def read_catalogue(language: str, domain: str) -> Catalog:
    return read_po(BytesIO(po_path(language, domain).read_bytes()), abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    output = BytesIO()
    write_mo(output, catalogue)
    return output.getvalue()


def faults(strings: Catalog, catalogue: Catalog) -> Iterator[str]:
    for wanted in strings:
        if wanted.id and (fault := _fault(wanted, catalogue.get(wanted.id, wanted.context))):
            yield f"{fault}: {wanted.id!r}"


def _fault(wanted: Message, found: Message | None) -> str:
    if found is None or _forms(found.id) != _forms(wanted.id) or found.fuzzy or not all(_forms(found.string)):
        return "untranslated"
    expected = sorted(PLACEHOLDER.findall(_forms(wanted.id)[-1]))
    if any(sorted(PLACEHOLDER.findall(form)) != expected for form in _forms(found.string)):
        return "placeholders differ"
    return ""


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def refresh(language: str, domain: str, strings: Catalog) -> list[str]:
    catalogue, path = read_catalogue(language, domain), po_path(language, domain)
    catalogue.update(strings, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    path.with_suffix(".mo").write_bytes(compiled(read_catalogue(language, domain)))
    return [f"{path.relative_to(ROOT)}: {fault}" for fault in faults(strings, catalogue)]


def main() -> None:
    settings.configure()
    strings = {domain: source_strings(domain) for domain in LEARNER_FILES}
    left = [line for domain in strings for code in LANGUAGES for line in refresh(code, domain, strings[domain])]
    sys.exit("\n".join(left) or None)


if __name__ == "__main__":
    main()
