"""Runs Django's commands under lipweb's own help."""

import pkgutil
import sys
from importlib import import_module
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility, get_commands, load_command_class

from lipweb import commands

FROM_DJANGO = {"changepassword": "Set a user's password, such as an admin's who has lost theirs."}


class Utility(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        own = _summaries()
        if commands_only:
            return "\n".join(sorted({*own, *get_commands()}))
        lines = [f"  {name:16}{summary}" for name, summary in sorted(own.items())]
        footer = "`lipweb COMMAND --help` lists its options. Django's commands work too: see `lipweb help --commands`."
        return "\n".join(["Usage: lipweb COMMAND [options]", "", *lines, "", footer])


def execute(arguments: list[str]) -> None:
    if arguments in (["--version"], ["version"]):
        print(version("lipweb"))
        return
    if len(arguments) == 2 and arguments[0] == "help" and arguments[1] in _stand_alone():
        sys.exit(import_module(f"lipweb.commands.{arguments[1]}").main(["--help"]))
    try:
        import_module("lipweb.settings")
    except ImproperlyConfigured as error:  # Django would only say that it knows no such command
        sys.exit(str(error))
    try:
        Utility(["lipweb", *arguments]).execute()
    except KeyboardInterrupt:
        sys.exit(130)


def _stand_alone() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


def _summaries() -> dict[str, str]:
    texts = {name: import_module(f"lipweb.commands.{name}").__doc__ or "" for name in _stand_alone()}
    for name, app in get_commands().items():
        if app.startswith("lipweb."):
            texts[name] = load_command_class(app, name).help
    return {name: text.strip().partition("\n")[0] for name, text in (texts | FROM_DJANGO).items()}
