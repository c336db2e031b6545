"""`lipweb import`"""

import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from analysis.corpus.paths import list_folder
from analysis.errors import InputError
from analysis.phonetics.vowels import vowel_set
from lipweb.corpora import following, jobs, uploads
from lipweb.corpora.models import Corpus
from lipweb.hosting.migrating import migrate
from lipweb.jobs.workers import default_count


class Command(BaseCommand):
    help = "Copy folders, zips or files into a corpus, then check and measure them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("paths", nargs="+", type=Path, metavar="PATH")
        add("--name", help="the corpus to make or add to (default: the first path's name)")
        add("--language", help="of a new corpus: en, fr, hu or ja (default: en)")
        add("--workers", type=int, default=default_count(), help="default here: %(default)s")
        add("--no-wait", action="store_true", help="only copy, and leave the jobs to the site")

    def handle(self, *args: Any, paths: list[Path], workers: int, **options: Any) -> None:
        paths = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (a link keeps its own name)
        files = {name: file for path in paths for name, file in _files(path).items()}
        migrate()
        try:
            corpus = _corpus(
                options["name"] or (paths[0].name if paths[0].is_dir() else paths[0].stem), options["language"]
            )
        except InputError as error:
            raise CommandError(str(error)) from None
        self._copy(corpus, files)
        jobs.start_job(jobs.CHECK, corpus)
        if options["no_wait"]:
            self.stdout.write(f"Copied into {corpus}. The site's workers do the rest.")
            return
        try:
            following.work_until_done(corpus, workers)
        finally:
            following.print_report(corpus, self.stdout)

    def _copy(self, corpus: Corpus, files: dict[str, Path]) -> None:
        for name, file in tqdm(files.items(), "Copying", unit=" files", leave=False, disable=None):
            try:
                uploads.copy_in(corpus, name, file)
            except (InputError, OSError) as error:
                self.stderr.write(f"{file} was left out: {getattr(error, 'strerror', error)}")


def _files(path: Path) -> dict[str, Path]:
    """By their paths in the corpus, which start with the folder's own name, as when it is dropped on the page."""
    if path.is_file():
        return {path.name: path}
    if not path.is_dir():
        raise CommandError(f"There is no file or folder {path}.")
    if not (names := list_folder(path)):
        raise CommandError(f"The folder {path} is empty.")
    return {f"{path.name}/{name}": path / name for name in names}


def _corpus(name: str, language: str | None) -> Corpus:
    code, name = vowel_set(language or "en").code, name[:100]
    corpus = Corpus.objects.filter(name=name, is_synthetic=False).last()
    if corpus is None:
        return Corpus.objects.create(name=name, language=code)
    if language and corpus.language != code:
        raise InputError(f"{corpus} is in {corpus.vowels.name}. Change that in its settings, or give another --name.")
    return corpus
