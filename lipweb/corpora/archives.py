"""Lists what may be taken from a zip file. Members' names never reach the file system."""

import stat
import zlib
from contextlib import suppress
from lzma import LZMAError
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from analysis.corpus.paths import MEDIA_KINDS, is_ignored
from analysis.errors import InputError
from lipweb.corpora.uploads import clean_path, require_space

MAX_MEMBERS = 200_000
# Video hardly shrinks, and label files shrink about 20 times. Small archives are let off.
MAX_EXPANSION = 100
ALWAYS_ALLOWED_BYTES = 200 * 2**20
DAMAGE = (BadZipFile, EOFError, LZMAError, NotImplementedError, UnicodeError, zlib.error)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flag bits


def is_archive(path: str) -> bool:
    return path.lower().endswith(".zip")


def members(archive: ZipFile, path: str, size: int) -> dict[str, ZipInfo]:
    """The files by their paths in the corpus. `zipfile` reads none past its declared size, so the sum is binding."""
    entries = archive.infolist()
    if len(entries) > MAX_MEMBERS:
        raise InputError(_("It holds over %(count)d files. Split it.") % {"count": MAX_MEMBERS})
    if not all(0 <= entry.header_offset < size for entry in entries):
        raise BadZipFile
    try:
        named = {clean_path(_name(entry)): entry for entry in entries if _is_file(entry)}
    except InputError as error:
        raise InputError(_("%(fault)s The archive is refused: zip the folder anew.") % {"fault": error}) from None
    files = {name: entry for name, entry in named.items() if not is_ignored(name)}
    if not files:
        raise InputError(_("The archive is empty. Zip the folder anew."))
    if any(entry.flag_bits & _ENCRYPTED for entry in files.values()):
        raise InputError(_("The archive has a password. Unpack it yourself, and add the folder."))
    expanded = sum(entry.file_size for entry in files.values())
    if expanded > max(size * MAX_EXPANSION, ALWAYS_ALLOWED_BYTES):
        message = _("It would expand to %(size)s, over %(times)d times its size. Add the folder itself instead.")
        raise InputError(message % {"size": filesizeformat(expanded), "times": MAX_EXPANSION})
    require_space(expanded)
    folder = _destination(PurePosixPath(path), list(files))
    return {clean_path(str(folder / name)): entry for name, entry in files.items()}


def _destination(archive: PurePosixPath, names: list[str]) -> PurePosixPath:
    """Loose recordings go into a folder named after the archive, so that s1.zip and s2.zip are two speakers."""
    has_loose_media = any("/" not in name and PurePosixPath(name).suffix.lower() in MEDIA_KINDS for name in names)
    is_flat = not any("/" in name for name in names)
    return archive.with_suffix("") if has_loose_media or is_flat else archive.parent


def _is_file(entry: ZipInfo) -> bool:
    return not entry.filename.endswith(("/", "\\")) and not stat.S_ISLNK(entry.external_attr >> 16)


def _name(entry: ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and `zipfile` then reads them as code page 437."""
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename
