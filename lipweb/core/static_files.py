"""Serves static/, frontend/ and Plotly's script from where they lie, so that nothing has to be collected."""

import gzip
import re
import shutil
import tempfile
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from django.conf import settings

from lipweb.hosting.headers import SECURITY_HEADERS

GZIP_LEVEL = 6  # within 1% of the smallest size in a third of the time
# Plotly adds its maps' style sheet inline as it loads, which the Content-Security-Policy forbids. No page has a map.
MAP_STYLES = re.compile(rb"(?<=textContent=`)\.maplibregl-map\{[^`]*")


@cache
def plotly_folder_name() -> str:
    return f"plotly-{distribution('plotly').version}"


def with_static_files(application: Any) -> Any:
    from servestatic import ServeStaticASGI

    plotly_prefix = f"{settings.STATIC_URL}{plotly_folder_name()}/"
    server = ServeStaticASGI(
        application,
        autorefresh=settings.DEBUG,
        max_age=0,  # browsers ask whether a file has changed, so an upgrade never mixes old modules with new
        allow_all_origins=False,
        add_headers_function=_add_security_headers,  # a Web Worker obeys its own script's policy, not its page's
        immutable_file_test=lambda _path, url: url.startswith(plotly_prefix),
    )
    server.add_files(settings.WEB_DIR / "static", prefix=settings.STATIC_URL)
    server.add_files(settings.WEB_DIR / "frontend", prefix=f"{settings.STATIC_URL}frontend/")
    server.add_files(_compressed_plotly(), prefix=plotly_prefix)
    return server


def _add_security_headers(headers: Any, _path: str, _url: str) -> None:
    for name, value in SECURITY_HEADERS.items():
        headers[name] = value


def _compressed_plotly() -> Path:
    """A folder with Plotly's script and a gzipped twin, which is under a third of its size."""
    folder: Path = settings.DATA_DIR / "cache" / plotly_folder_name()
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        script = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js"))).read_bytes()
        script = MAP_STYLES.sub(b"", script)
        draft = Path(tempfile.mkdtemp(dir=folder.parent))
        (draft / "plotly.min.js").write_bytes(script)
        (draft / "plotly.min.js.gz").write_bytes(gzip.compress(script, GZIP_LEVEL))
        try:
            draft.rename(folder)
        except OSError:  # another server process was quicker
            shutil.rmtree(draft)
    return folder
