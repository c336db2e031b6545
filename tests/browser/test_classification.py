"""From a corpus, through its classifiers, to a published set of targets that a learner practises."""

import csv
from zipfile import ZipFile

from playwright.sync_api import expect

from analysis.synthetic import OPEN, REST, Segment, write_recording
from tests.browser.test_corpus import PATIENCE_MS, tab
from tests.browser.test_practice import HOLDING_S, RESTING_S, SMALL_VIEW, note_what_is_said, start, wait_until_said
from tests.classifying.speech import write_corpus


def upload(page, folder):
    page.goto("/corpora/new/")
    page.get_by_label("Name").fill("Three vowels")
    page.get_by_label("Language").select_option("en")
    page.get_by_label("Name").press("Enter")
    page.locator("input[webkitdirectory]").set_input_files(write_corpus(folder, takes=2))
    expect(page.locator(".job").first).to_be_visible()
    tab(page, "Dashboard")
    expect(page.get_by_role("heading", name="The A-B plane")).to_be_visible(timeout=PATIENCE_MS)


def train_and_compare(page, check):
    tab(page, "Classifiers")
    page.get_by_label("gaussian ·").check()
    page.get_by_label("Also run on raw A and B").check()
    page.get_by_label("Folds", exact=True).fill("2")
    page.get_by_role("button", name="Train and test").click()
    expect(page.get_by_text("2 folds by recording")).to_have_count(3, timeout=PATIENCE_MS)
    expect(page.locator(".job")).to_have_count(0, timeout=PATIENCE_MS)
    check(page)
    page.get_by_role("button", name="Compare the ticked runs").click()
    expect(page.get_by_role("columnheader", name="gaussian, raw A and B")).to_be_visible()
    expect(page.locator("#curves .trace")).to_have_count(3)
    check(page)


def read_the_report(page, check):
    page.get_by_role("link", name="default").click()
    expect(page.locator("#accuracy")).to_have_text("100.0%")
    expect(page.locator("#curve .point")).to_have_count(8)
    check(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Scores CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert {row["group"] for row in csv.DictReader(file) if row["by"] == "speaker"} == {"ana", "ben"}

    page.get_by_label("Recordings").select_option("find")
    page.get_by_role("button", name="Make TextGrids").click()
    with page.expect_download(timeout=PATIENCE_MS) as download:
        page.get_by_role("link", name="4 TextGrids").click(timeout=PATIENCE_MS)
    assert "lab/ben/take1.TextGrid" in ZipFile(download.value.path()).namelist()

    page.get_by_role("link", name="8 of u taken for u").click()
    expect(page.locator(".mouths img")).to_have_count(8)
    page.wait_for_function("() => document.querySelector('.mouths img').naturalWidth > 0")
    expect(page.locator("#cloud-note")).to_contain_text("estimate")
    drawn = "() => document.querySelector('#cloud').toDataURL()"
    before = page.evaluate(drawn)
    page.get_by_label("Turn").fill("80")
    assert page.evaluate(drawn) != before
    check(page)


def publish(page, check):
    tab(page, "Targets")
    expect(page.locator("#speakers")).to_have_text("2 speakers; 1 female, 1 male; adult")
    expect(page.locator("#groups .ipa")).to_have_text(["/i/", "/ɑ/", "/u/"])
    expect(page.locator("#plane .point")).to_have_count(24)
    page.get_by_label("Name that learners see").fill("Lab voices")
    page.get_by_role("button", name="Publish these targets").click()
    expect(page.locator("#published")).to_contain_text("Lab voices")
    check(page)


def test_from_a_corpus_to_practice(site, open_page, check_accessibility, tmp_path):
    page = open_page("admin")
    upload(page, tmp_path / "lab")
    for step in (train_and_compare, read_the_report, publish):
        step(page, check_accessibility)

    script = [Segment("", REST, RESTING_S), Segment("ɑ", OPEN, HOLDING_S)]
    site.add_users(picker="learner")
    page = open_page("picker", camera=write_recording(tmp_path / "camera.y4m", script, view=SMALL_VIEW, rate=15))
    page.get_by_role("link", name="Start practising").click()
    page.get_by_label("Targets", exact=True).select_option(label="Lab voices (2 speakers; 1 female, 1 male; adult)")
    expect(page.locator("button.vowel")).to_have_count(3)
    page.get_by_role("button", name="father").click()
    page.get_by_label("I am an adult").check()
    page.get_by_role("button", name="I agree").click()
    expect(page.locator("#cue")).to_contain_text("I can see your mouth")
    note_what_is_said(page)
    start(page)
    wait_until_said(page, "Shape matched")
    page.get_by_role("button", name="Finish").click()
    expect(page.locator("#tries tr", has_text="Matched").first).to_contain_text("/ɑ/")
    judged_by = "Trial.objects.filter(session__user__username='picker').first().target"
    assert site.python(f"print({judged_by} == PublishedTargets.objects.get().groups[1]['target'])") == "True"
