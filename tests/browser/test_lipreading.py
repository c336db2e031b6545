"""Lipreading drills and experiments in Chromium."""

import csv
import re
import shutil

from playwright.sync_api import expect

# The site's workers give way to all else, so a busy machine would keep the test waiting for minutes.
DO_JOBS = """import time; from lipweb.jobs import models, running
while job := Job.objects.filter(state__in=models.UNFINISHED).last(): running.work_on(job.pk); time.sleep(0.1)
"""
COUNT_PLAYS = "window.rates = []; addEventListener('ended', ({ target }) => rates.push(target.playbackRate), true)"


def answer_first(page):
    """Returns whether it counted as right."""
    page.locator("#choices button:enabled").first.click()
    expect(page.locator("#choices .said")).to_be_visible()
    return page.locator("#verdict.success").is_visible()


def test_an_assigned_drill_on_the_model_mouth_reaches_the_therapist(site, open_page, check_accessibility):
    site.add_users(reader="learner", tutor="therapist")
    patient_id = site.python(
        "patient = Patient.objects.create(user=User.objects.get(username='reader'))\n"
        "patient.team.create(therapist=User.objects.get(username='tutor')); print(patient.pk)"
    )
    tutor = open_page("tutor")
    tutor.goto(f"/patients/{patient_id}/lipreading/")
    tutor.get_by_label("Speaker").select_option("model:en")
    tutor.get_by_label("Questions").fill("2")
    tutor.get_by_role("button", name="Assign").click()
    expect(tutor.get_by_text("Done on 0 of 5 days")).to_be_visible()

    page = open_page("reader", width=390)
    page.add_init_script(COUNT_PLAYS)
    page.locator("form[action*='/lipreading/assigned/'] button").click()
    page.wait_for_function("() => window.rates?.length == 1")
    page.get_by_role("button", name="Slow motion").click()
    page.wait_for_function("() => rates.length == 2")
    assert page.evaluate("rates") == [1, 0.4]
    expect(page.locator("#choices button").last).to_be_in_viewport(ratio=1)
    right = answer_first(page)
    check_accessibility(page)
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#count")).to_have_text("2 of 2")
    right += answer_first(page)
    page.keyboard.press("Enter")
    expect(page.locator("#score")).to_have_text(f"{right} of 2 right")
    check_accessibility(page)
    page.get_by_role("link", name="Another drill").click()
    check_accessibility(page)

    tutor.reload()
    expect(tutor.locator("#drills")).to_contain_text(f"{right} of 2")
    expect(tutor.locator("#beside")).to_contain_text("Shape matched")
    check_accessibility(tutor)


def test_an_admin_releases_real_speech_and_runs_an_experiment_in_noise(
    site, open_page, shared, tmp_path, check_accessibility
):
    (folder := tmp_path / "Talks" / "s1").mkdir(parents=True)
    for path in (shared / "data/grid/s1").glob("bbaf2n.*"):
        shutil.copy(path, folder)
    site.run("import", folder.parent, "--no-wait")
    corpus_id = site.python(DO_JOBS + "print(Corpus.objects.get(name='Talks').pk)")
    admin = open_page("admin")
    admin.goto(f"/corpora/{corpus_id}/teaching/")
    admin.get_by_label("allow this").check()
    admin.get_by_role("button", name="Release for teaching").click()
    expect(admin.get_by_text("Released for teaching")).to_be_visible()
    site.python(DO_JOBS)
    expect(admin.get_by_text("Items from 1 of 1")).to_be_visible()
    check_accessibility(admin)
    admin.goto("/lipreading/experiments/")
    admin.get_by_label("Name").fill("Pilot")
    admin.get_by_label("Speaker").select_option(f"corpus:{corpus_id}")
    admin.get_by_label("Words").check()
    for view in ("Mouth", "Lips only", "Whole face"):
        admin.get_by_label(view, exact=True).uncheck()
    admin.get_by_label("Sound only").check()
    admin.get_by_label("Sound", exact=True).select_option("consonants")
    admin.get_by_label("Items in each view").fill("2")
    admin.get_by_role("button", name="Make the experiment").click()
    admin.get_by_role("button", name="Open it to participants").click()

    site.add_users(volunteer="learner")
    page, addresses = open_page("volunteer"), []
    page.add_init_script(COUNT_PLAYS)
    page.on("request", lambda sent: addresses.append(sent.url))
    page.goto("/lipreading/")
    page.get_by_role("button", name="Take part").click()
    expect(page.locator("#choices button:disabled")).to_have_count(2)
    check_accessibility(page)
    choices, first = page.locator("#choices").inner_html(), page.locator("#choices button").first.inner_text().strip()
    page.get_by_role("button", name="Start").click()
    for position in range(4):
        expect(page.locator("#count")).to_have_text(f"{position + 1} of 4")
        assert page.locator("#choices").inner_html() == choices, "the page is the same whatever the answer"
        page.wait_for_function("() => document.querySelector('#choices button:enabled')")
        assert page.evaluate("rates.length") == 2 * (position + 1)
        if position < 3:  # the last is left to run out
            page.evaluate("document.querySelector('#choices button').click()")
    expect(page.get_by_text("saved as participant 1")).to_be_visible()
    clips = [re.sub(r".*/lipreading/[-\da-f]{36}", "", url) for url in addresses if "clip" in url]
    assert clips == [f"/{position}/clip/" for position in range(4)]

    admin.reload()
    expect(admin.locator("#rates-chart .bars .point")).to_have_count(2)
    expect(admin.locator("#rates-chart .errorbar")).to_have_count(2)
    expect(admin.locator("#matrix tbody tr")).to_have_count(2)
    check_accessibility(admin)
    with admin.expect_download() as download:
        admin.get_by_role("link", name="Answers as CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["picked"], row["outcome"] == "late") for row in rows] == [(first, False)] * 3 + [("", True)]
    assert {(row["view"], row["snr_db"]) for row in rows} == {("ellipses", "-6"), ("sound", "-6")}
