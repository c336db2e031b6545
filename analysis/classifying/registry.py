"""The classifiers by name. Each is imported when first used."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from analysis.errors import InputError

if TYPE_CHECKING:
    from analysis.classifying.classifier import Classifier, Options


class Entry(NamedTuple):
    module: str  # in this package
    cls: str
    title: str
    reads_plane: bool = False  # whether it takes A and B, and so can be run on raw ones


CLASSIFIERS = {
    "default": Entry("default", "Default", "Lip shape, appearance and movement"),
    "gaussian": Entry("gaussian", "Gaussian", "One Gaussian per class on the A-B plane", reads_plane=True),
    "hmm": Entry("hmm", "Hmm", "GMM-HMM on A, B and their derivatives (Liu and others)", reads_plane=True),
    "ellipse-mlp": Entry("ellipse_mlp", "EllipseMlp", "A network on the inner ellipse's a, b and k (Czap)"),
    "pointnet": Entry("pointnet", "PointNet", "PointNet on the lips' 3D points"),
    "cnn": Entry("cnn", "Cnn", "A small Xception-style network on mouth crops"),
}


def make_classifier(name: str, options: "Options | None" = None) -> "Classifier":
    if name not in CLASSIFIERS:
        raise InputError(f"There is no classifier {name!r}. Choose one of: {', '.join(CLASSIFIERS)}.")
    entry = CLASSIFIERS[name]
    if options and options.raw and not entry.reads_plane:
        raise InputError(f"{name} does not read A and B, so it cannot be run on raw ones.")
    return getattr(import_module(f"{__package__}.{entry.module}"), entry.cls)(options)  # type: ignore[no-any-return]
