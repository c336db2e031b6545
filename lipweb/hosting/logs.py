"""Log lines that say what failed and where, and nothing about whom.

Names, notes and invitation codes reach a log through a request's path, an error's text, or the values that a library
puts in its message. So all three are left out.
"""

import logging
import traceback
from collections.abc import Mapping
from copy import copy
from typing import Any

OMITTED = "…"
# Errors, by class name, whose text is about the machine: "database is locked", "connection refused".
ABOUT_THE_MACHINE = {"OperationalError", "ConnectionError", "ImportError", "ModuleNotFoundError"}


class PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy(record)
        record.msg, record.args, record.exc_text = _message(record), None, None
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        errors, error = [], ei[1]
        while error is not None and error not in errors:
            errors.append(error)
            error = error.__cause__ or error.__context__
        return "\n".join(
            f"Traceback (most recent call last):\n{''.join(traceback.format_tb(one.__traceback__))}{_describe(one)}"
            for one in reversed(errors)
        )


def _message(record: logging.LogRecord) -> str:
    if status := getattr(record, "status_code", None):
        match = getattr(getattr(record, "request", None), "resolver_match", None)
        return f"Answered {status} at {match.view_name if match else 'an unknown page'}"
    is_ours = record.name.startswith("lipweb.")
    template = record.msg if isinstance(record.msg, str) else str(_value(record.msg, is_ours))
    if isinstance(record.args, Mapping):
        template %= {name: _value(value, is_ours) for name, value in record.args.items()}
    elif record.args:
        template %= tuple(_value(value, is_ours) for value in record.args)
    return template.strip().partition("\n")[0]  # asyncio lists its tasks, with their errors, on further lines


def _value(value: object, is_ours: bool) -> object:
    if isinstance(value, BaseException):
        return _describe(value)
    return value if is_ours or isinstance(value, int | float) else OMITTED


def _describe(error: BaseException) -> str:
    name = type(error).__name__
    if name in ABOUT_THE_MACHINE:
        return f"{name}: {error}".partition("\n")[0]
    return f"{name}: {error.strerror}" if isinstance(error, OSError) and error.strerror else name
