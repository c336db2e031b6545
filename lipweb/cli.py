"""The `lipweb` command: the stand-alone commands in `lipweb.commands`, then Django's."""

import atexit
import gc
import os
import pkgutil
import sys
from importlib import import_module

from lipweb import commands


def main() -> int:
    # Frames are small and work is spread over processes, so BLAS threads would only spin. NumPy reads this on import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lipweb.settings")
    atexit.register(gc.freeze)  # collecting every module's garbage on the way out is a tenth of a short command
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if name in {module.name for module in pkgutil.iter_modules(commands.__path__)}:
        return int(import_module(f"lipweb.commands.{name}").main(sys.argv[2:]))

    from lipweb.core.commands import execute

    execute(sys.argv[1:])
    return 0
