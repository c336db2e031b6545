"""Train and test a classifier of vowels and visemes on a labelled corpus."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.classifying.registry import CLASSIFIERS
from analysis.errors import InputError
from analysis.evaluating.designs import SPLITS, Design
from lipweb.command_line import add_jobs, output, progress_bar, run

if TYPE_CHECKING:
    from analysis.classifying.samples import Clip
    from analysis.corpus.records import Problem

REPORT_FORMAT = 1


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="lipweb evaluate", description=__doc__)
    add = parser.add_argument
    add("corpus", type=Path, metavar="CORPUS_DIR", help="recordings with their labels, and a folder for each speaker")
    add("--language", required=True, metavar="L", help="a code or a name, such as en or French")
    add("--classifier", default="default", type=str.lower, choices=CLASSIFIERS, help="(default: default)")
    add(
        "--split",
        default="clip",
        type=str.lower,
        choices=SPLITS,
        help="folds by recording (the default), 80/20 by token, or leave one speaker out",
    )
    add("--folds", type=int, default=Design.folds, metavar="N", help="for the clip split (default: 5)")
    add("--train-on", type=_names, default=(), metavar="A,B", help="with --split speaker: test on all other speakers")
    add("--speakers", type=_names, default=(), metavar="A,B", help="use only these speakers")
    add("--sex", default="", help="use only speakers whose sex the manifest gives as this: female, male")
    add("--age-group", default="", metavar="GROUP", help="likewise for the age group")
    add("--raw", action="store_true", help="use the tracker's A and B in place of the corrected ones")
    add("--seed", type=int, default=0, metavar="N", help="for the split and for training (default: 0)")
    add("--shuffled", action="store_true", help="shuffle the labels first, to see what chance scores")
    add("--curve", action="store_true", help="also give a learning curve")
    add("--tier", default="", metavar="NAME", help="the tier of phones (default: the likeliest)")
    add("--time-unit", default="", metavar="UNIT", help="of label files that leave it unclear, as in `lipweb labels`")
    add("--save-model", type=Path, metavar="FILE.npz", help="also train on every token, for `lipweb classify`")
    add_jobs(parser, "files measured, or folds trained,")
    add("--no-cache", action="store_true", help="keep no measurements or mouth crops in the data folder")
    add("--out", type=Path, metavar="FILE", help="the file to write (default: standard output)")
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--json", action="store_true", help="print every figure as JSON")
    forms.add_argument("--csv", action="store_true", help="print a row for each fold, speaker and class")
    return run(parser, argv, _evaluate)


def _names(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _evaluate(options: argparse.Namespace) -> int:
    from analysis.classifying.models import train_model
    from analysis.classifying.samples import TASKS
    from analysis.evaluating.experiments import Experiment
    from analysis.phonetics.vowels import vowel_set

    language = vowel_set(options.language).code
    design = Design(**{field.name: getattr(options, field.name) for field in fields(Design)})
    _check(options)
    experiment = Experiment(_clips(options, language, design), design)
    reports: dict[str, Any] = {}
    with progress_bar(len(TASKS), "tasks") as (advance, _):
        for task in TASKS:
            reports[task] = experiment.run(task, lambda share: advance(len(reports) + share), threads=options.jobs)[0]
    _print(options, {"format": REPORT_FORMAT, "language": language, "design": asdict(design)}, reports)
    if options.save_model:
        options.out = options.save_model  # for the message, should writing fail
        model = train_model(
            design.classifier, experiment.samples, language=language, method="default", options=experiment.options
        )
        model.save(options.save_model)
    return 0


def _check(options: argparse.Namespace) -> None:
    """What would otherwise fail only after minutes of work."""
    from analysis.classifying.classifier import Options
    from analysis.classifying.registry import make_classifier

    make_classifier(options.classifier, Options(raw=options.raw))
    if options.save_model and (options.save_model.suffix != ".npz" or options.shuffled):
        raise InputError("--save-model takes a name that ends in .npz, and does not go with --shuffled")
    for path in filter(None, (options.out, options.save_model)):
        if not path.parent.is_dir():
            raise InputError(f"there is no folder {path.parent}")


def _clips(options: argparse.Namespace, language: str, design: Design) -> list["Clip"]:
    from django.core.exceptions import ImproperlyConfigured

    from analysis.classifying.folders import Folder
    from analysis.corpus.labelling import LabelSettings
    from lipweb.data_dir import open_data_dir

    try:
        cache = None if options.no_cache else open_data_dir() / "cache"
    except ImproperlyConfigured as error:
        raise InputError(f"{error} Or pass --no-cache.") from error
    folder = Folder(options.corpus, language, LabelSettings(options.tier, time_unit=options.time_unit))
    _tell(folder.scan.problems)
    speakers = design.admitted(folder.scan.speakers.values())
    sources = [source for source in folder.scan.sources if source.speaker in speakers]
    with progress_bar(len(sources), "files") as (advance, _):
        clips, problems = folder.clips(sources, cache, jobs=options.jobs, on_progress=advance)
    _tell(problems)
    return clips


def _tell(problems: list["Problem"]) -> None:
    for problem in problems:
        print(f"{problem.path}: {problem.message} {problem.cure}".rstrip(), file=sys.stderr)


def _print(options: argparse.Namespace, about: dict[str, Any], reports: dict[str, Any]) -> None:
    from analysis.evaluating.experiments import TABLE_HEADER, table_rows
    from analysis.formats.tables import write_csv

    with output(options.out) as out:
        if options.json:
            print(json.dumps(about | reports), file=out)
        elif options.csv:
            write_csv(out, TABLE_HEADER, (row for task in reports for row in table_rows(task, reports[task])))
        else:
            print("\n\n".join("\n".join(_lines(options.classifier, *item)) for item in reports.items()), file=out)


def _lines(classifier: str, task: str, report: dict[str, Any]) -> Iterator[str]:
    yield f"{task.capitalize()}s by {classifier}: {report['split']}; {report['tokens']:,} tokens"
    for title, name in (("Accuracy", "accuracy"), ("Balanced accuracy", "balanced_accuracy")):
        low, high = report[f"{name}_interval"]
        yield f"{title:18}{report[name]:6.1%}  (95%: {low:.1%} to {high:.1%}; chance {report[f'chance_{name}']:.1%})"
    yield f"{report['parameters']:,} parameters; {report['training_s']:.1f} s to train a fold"
    yield from _table("class", "class", report["per_class"], ("precision", "recall", "f"))
    yield from _table("fold", "name", report["folds"], ("accuracy", "precision", "recall", "f"))
    for point in report["curve"]:
        yield f"Trained on {point['training_tokens']:,} tokens: {point['balanced_accuracy']:.1%} balanced"
    for title, name in (("Too few tokens to judge", "scarce"), ("Left out, as not measured", "unmeasured")):
        if report[name]:
            yield f"{title}: {', '.join(f'{label} ({count})' for label, count in report[name].items())}"
    if untrained := sorted({label for fold in report["folds"] for label in fold["untrained"]}):
        yield f"Tested in a fold that had none to train on, and so counted wrong: {', '.join(untrained)}"
    if estimated := report.get("depth", {}).get("estimated"):
        yield f"The depth of {estimated:,} tokens is MediaPipe's estimate, not a measurement."


def _table(heading: str, key: str, rows: list[dict[str, Any]], columns: tuple[str, ...]) -> Iterator[str]:
    yield f"  {heading:10}{'tokens':>7}" + "".join(f"{column:>11}" for column in columns)
    for row in rows:
        yield f"  {row[key]:10}{row['tokens']:7}" + "".join(f"{row[column]:11.1%}" for column in columns)
