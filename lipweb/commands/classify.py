"""Label the vowels and visemes of recordings with a saved model, as TextGrids."""

import argparse
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from analysis.errors import InputError
from lipweb.command_line import add_jobs, output, progress_bar, run

if TYPE_CHECKING:
    from analysis.classifying.folders import Item


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="lipweb classify", description=__doc__)
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="from `lipweb evaluate --save-model`, or from the site")
    add("path", type=Path, metavar="PATH", help="a video, photo or point cloud, or a folder of them at any depth")
    add("--out", type=Path, metavar="DIR", help="a new or empty folder (default, for one file: standard output)")
    add("--find", action="store_true", help="find the vowels from the lips, even where label files give their times")
    add_jobs(parser, "files labelled")
    return run(parser, argv, _classify)


def _classify(options: argparse.Namespace) -> int:
    from analysis.classifying.folders import Folder
    from analysis.classifying.models import shared_model, textgrid_names
    from analysis.classifying.processes import in_processes

    try:
        model = shared_model(options.model)
    except InputError as error:
        raise InputError(f"{options.model}: {error}") from error
    is_folder = options.path.is_dir()
    if is_folder and not options.out:
        raise InputError("a folder of recordings needs --out DIR")
    if options.out and options.out.exists() and any(options.out.iterdir()):
        raise InputError(f"{options.out} is not empty; choose a new folder, so that no labels are written over")
    folder = Folder(options.path if is_folder else options.path.parent, model.language, deep=is_folder)
    sources = [source for source in folder.scan.sources if is_folder or source.path == options.path.name]
    if not sources:
        raise InputError(f"there is no video, photo or point cloud at {options.path}")
    items, failed = [folder.item(source, with_labels=not options.find)[0] for source in sources], False
    texts = in_processes(partial(_label, options.model), items, options.jobs)
    with progress_bar(len(items), "files") as (advance, say), closing(texts):
        for index, name in enumerate(textgrid_names(source.path for source in sources)):
            if isinstance(text := next(texts), InputError):
                say(f"{sources[index].path}: {text}")
                failed = True
                continue
            if target := options.out and options.out / name:
                target.parent.mkdir(parents=True, exist_ok=True)
            with output(target) as out:
                out.write(text)
            advance(index + 1)
    return int(failed)


def _label(path: Path, item: "Item") -> str | InputError:
    from analysis.classifying.models import shared_model

    model = shared_model(path)
    try:
        return model.label(partial(item.clip, method=model.method), item.tokens)
    except InputError as error:
        return error
