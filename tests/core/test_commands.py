import re

from tests.server import Site


def test_help_lists_both_sorts_of_command(site):
    listed = re.findall(r"^  (\w+) +\w", site.run("help").stdout, re.MULTILINE)
    assert {"measure", "serve", "import", "demo"} <= set(listed)


def test_unusable_data_folder_is_explained(tmp_path):
    site = Site(tmp_path)
    site.data_dir.write_text("a file")
    result = site.run("serve", check=False)
    assert ("LIPWEB_DATA_DIR" in result.stderr, "Traceback" in result.stderr) == (True, False)
