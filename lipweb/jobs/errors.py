"""Turns what went wrong into a line for the user."""

import errno
import sqlite3

from django.utils.translation import gettext as _

from analysis.errors import InputError


def describe(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if _is_disk_full(error):
        return _("The server's disk is full. Free some space, then try again.")
    if isinstance(error, MemoryError):
        return _("The server ran out of memory. Split the file, or use fewer workers.")
    return _("An unexpected error (%(name)s). The server's log has the details.") % {"name": type(error).__name__}


def _is_disk_full(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return getattr(error.__cause__, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
