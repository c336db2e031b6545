"""An admin's whole path: upload, job, dashboards, marking, evaluation and export."""

import csv
import re

from playwright.sync_api import expect

from analysis.synthetic import OPEN, REST, ROUND, SPREAD, Look, Segment, View, write_recording

PATIENCE_MS = 120_000  # for the jobs that follow an upload
VOWELS = [Segment("AA1", OPEN, 0.4), Segment("UW1", ROUND, 0.4), Segment("IY1", SPREAD, 0.4), Segment("", REST, 0.2)]


def tab(page, name):
    page.get_by_role("navigation", name="Corpus").get_by_role("link", name=name, exact=True).click()


def upload(page, folder):
    (folder / "ana").mkdir(parents=True)
    write_recording(folder / "ana/long.mp4", VOWELS * 4, Look(lip_shadow=0.5), View(400, 360), rate=25)
    page.goto("/corpora/new/")
    page.get_by_label("Name").fill("Browser test")
    page.get_by_label("Language").select_option("en")
    page.get_by_label("Name").press("Enter")
    page.locator("input[webkitdirectory]").set_input_files(folder)
    expect(page.locator(".job").first).to_be_visible()
    tab(page, "Dashboard")
    expect(page.get_by_role("heading", name="The A-B plane")).to_be_visible(timeout=PATIENCE_MS)


def open_a_point(page):
    expect(page.locator("#plane-raw .point")).to_have_count(12)
    expect(page.locator("#plane-corrected.clickable .point")).to_have_count(12)
    point = page.locator("#plane-corrected .trace").nth(1).locator(".point").first  # an /ɑ/
    point.hover(force=True)
    expect(page.locator("#plane-corrected .hovertext")).to_be_visible()
    point.click(force=True)
    expect(page.locator("#note")).to_have_text("Open · AA1")
    assert abs(float(page.locator("#b_mm").inner_text()) - OPEN.b_mm) < 4


def step_and_play(page):
    position = page.locator("#position")
    page.keyboard.press("Home")
    expect(position).to_have_text("Frame 0 at 0.000 s")
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("ArrowLeft")
    expect(position).to_have_text("Frame 9 at 0.360 s")
    page.wait_for_function("() => Math.abs(document.querySelector('video').currentTime - 0.36) < 0.01")
    page.locator("#luminance .plot").scroll_into_view_if_needed()
    expect(page.locator("#luminance .legendtext", has_text="Template")).to_be_visible()
    page.keyboard.press("End")
    expect(position).to_contain_text("Frame 139 ")
    page.keyboard.press("Shift+ArrowLeft")
    page.keyboard.press("Shift+ArrowLeft")
    expect(position).to_contain_text("Frame 119 ")  # in the part before
    page.get_by_role("button", name="Play").click()
    expect(position).to_contain_text("Frame 139 ")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def mark(page, check_accessibility):
    tab(page, "Ground truth")
    page.get_by_label("Frames for each speaker").fill("3")
    page.get_by_role("button", name="Choose frames").click()
    page.get_by_role("link", name="Start marking").click()
    ready, board = page.get_by_role("button", name="Lips closed"), page.locator("#board")
    expect(ready).to_be_enabled()
    expect(board.locator("circle")).to_have_count(0)
    box = board.bounding_box()
    for x, y in [(0.3, 0.5), (0.7, 0.5), (0.5, 0.4), (0.5, 0.6), (0.4, 0.41)]:
        board.click(position={"x": x * box["width"], "y": y * box["height"]})
    page.keyboard.press("Backspace")
    expect(board.locator("circle")).to_have_count(4)
    check_accessibility(page)
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_have_text("1 of 3 done")
    expect(ready).to_be_enabled()
    for arrows in (["Left"] * 4, ["Right"] * 8, ["Left"] * 4 + ["Up"] * 2, ["Down"] * 4):
        for arrow in arrows:
            page.keyboard.press(f"Shift+Arrow{arrow}")
        page.keyboard.press("Space")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_have_text("2 of 3 done")
    expect(ready).to_be_enabled()
    page.keyboard.press("c")
    expect(page.get_by_text("No frames are left to mark")).to_be_visible()


def test_from_upload_to_export(open_page, check_accessibility, tmp_path):
    page = open_page("admin")
    upload(page, tmp_path / "lab")
    check_accessibility(page)
    open_a_point(page)
    step_and_play(page)
    check_accessibility(page)
    mark(page, check_accessibility)
    check_accessibility(page)

    page.get_by_role("link", name="Compare methods").click()
    page.get_by_role("button", name="Run evaluation").click()
    page.get_by_role("link", name="Report on default").click(timeout=PATIENCE_MS)
    expect(page.get_by_text("Frames compared: 3.")).to_be_visible()
    expect(page.locator("#agreement-1 .point")).to_have_count(3)
    check_accessibility(page)
    page.get_by_label("Quantity").select_option("a")
    expect(page.locator("#agreement-1 .point")).to_have_count(2)

    tab(page, "Export")
    page.get_by_role("button", name="Make the file").click()
    with page.expect_download() as download:
        page.get_by_role("link", name=re.compile(r"vowels\.csv")).click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [row["vowel"] for row in csv.DictReader(file)] == ["ɑ", "u", "i"] * 4
    check_accessibility(page)
