import re


def test_help_lists_both_sorts_of_command(site):
    listed = re.findall(r"^  (\w+) +\w", site.run("help").stdout, re.MULTILINE)
    assert {"measure", "serve", "import", "demo"} <= set(listed)


def test_unusable_data_folder_is_explained(new_site):
    new_site.data_dir.write_text("a file")
    result = new_site.run("serve", check=False)
    assert ("LIPWEB_DATA_DIR" in result.stderr, "Traceback" in result.stderr) == (True, False)
