"""The measuring methods by name. Each is imported when first used."""

from importlib import import_module

from analysis.errors import InputError
from analysis.measuring.method import Method

# name: (module in this package, class)
METHODS = {
    "default": ("pixels", "PixelMethod"),
    "mediapipe": ("landmarks", "Uncorrected"),
}


def make_method(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose one of: {', '.join(METHODS)}.")
    module, cls = METHODS[name]
    return getattr(import_module(f"{__package__}.{module}"), cls)()  # type: ignore[no-any-return]
