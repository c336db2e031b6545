import sys
from contextlib import chdir
from zipfile import ZipFile

from hatchling.build import build_wheel

from tests.server import ROOT, Site


def test_wheel_is_whole_and_serves_the_site(tmp_path):
    with chdir(ROOT), ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        wheel.extractall(tmp_path / "installed")
        packed = {name.removeprefix("lipweb/web/") for name in wheel.namelist()}
    folders = ("analysis", "lipweb", "templates", "static", "frontend")
    files = {path for folder in folders for path in (ROOT / folder).rglob("[!.]*") if path.is_file()}
    assert {path.relative_to(ROOT).as_posix() for path in files if path.suffix != ".pyc"} <= packed

    code = "import sys, lipweb.cli; assert 'installed' in lipweb.__file__; sys.exit(lipweb.cli.main())"
    with Site(tmp_path, program=(sys.executable, "-c", code), PYTHONPATH=str(tmp_path / "installed")) as site:
        site.start(workers=0)
        for path in ("/login/", "/static/css/base.css", "/static/frontend/shared/plots.js"):
            assert site.get(path).status == 200
