import random
import re

from playwright.sync_api import expect

from analysis.synthetic import OPEN, ROUND, Segment, View, write_recording
from lipweb.corpora.uploads import CHUNK_BYTES


def test_dropped_folder_survives_a_cut_and_gets_a_report(site, open_page, check_accessibility, tmp_path):
    (speaker := tmp_path / "lab" / "s1").mkdir(parents=True)
    write_recording(speaker / "a.mp4", [Segment("AA", OPEN, 0.3), Segment("UW", ROUND, 0.3)], None, View(400, 360))
    (speaker / "noise.avi").write_bytes(noise := random.Random(0).randbytes(2 * CHUNK_BYTES + 5))
    page = open_page("admin")
    page.get_by_role("link", name="New corpus").click()
    page.get_by_label("Name").fill("Cut <upload>")
    page.get_by_role("button", name="Create").click()
    check_accessibility(page)

    second_chunk = re.compile(rf"chunks=\d+-{CHUNK_BYTES}-")
    page.route(second_chunk, lambda route: route.abort())
    drop(page, tmp_path / "lab")
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.get_by_text("An upload did not finish")).to_be_visible()
    page.unroute(second_chunk)
    assert all("ERR_FAILED" in problem for problem in page.problems)
    page.problems.clear()

    offsets = []
    page.on("request", lambda sent: sent.method == "PUT" and offsets.append(int(sent.url.split("-")[-2])))
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "lab")
    expect(page.locator(".problems")).to_contain_text("lab/s1/noise.avi", timeout=120_000)
    assert offsets == [CHUNK_BYTES, 2 * CHUNK_BYTES]
    assert noise in [file.read_bytes() for file in site.data_dir.glob("corpora/*/files/*/*.avi")]
    check_accessibility(page)

    tabs = page.get_by_role("navigation", name="Corpus")
    tabs.get_by_role("link", name="Recordings").click()
    expect(page.get_by_role("row", name="lab/s1/a.mp4")).to_contain_text("100%", timeout=120_000)
    check_accessibility(page)
    page.get_by_role("link", name="Settings of lab/s1/a.mp4").click()
    check_accessibility(page)
    for tab in ("Labels", "Settings"):
        tabs.get_by_role("link", name=tab).click()
        check_accessibility(page)
    page.get_by_role("button", name="Delete the corpus").click()
    expect(page.get_by_text("Cut <upload> and its files are deleted.")).to_be_visible()


def drop(page, folder):
    """A real drag from the desktop, which only Chromium's own protocol can start."""
    box = page.locator("#drop-zone").bounding_box()
    drag = {
        "x": box["x"] + 20,
        "y": box["y"] + 20,
        "data": {"items": [], "files": [str(folder)], "dragOperationsMask": 1},
    }
    session = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, **drag})
