"""The folder that holds everything an installation stores."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

PRIVATE = 0o700  # the folder holds health data


def open_data_dir() -> Path:
    """Create the folder if need be, and close it to the machine's other users."""
    folder = Path(os.environ.get("LIPWEB_DATA_DIR") or user_data_path("lipweb", appauthor=False)).expanduser().resolve()
    try:
        folder.mkdir(PRIVATE, parents=True, exist_ok=True)
        if not (folder / "secret-key").exists():
            folder.chmod(PRIVATE)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {folder} for data: {error.strerror}. Set LIPWEB_DATA_DIR to a folder of your own."
        ) from None
    return folder


def secret_key(folder: Path) -> str:
    """The installation's key, made on first use. Processes that start together all get the same one."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text().strip()
