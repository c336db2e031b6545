"""A therapist and a child go from the invitation to the report, each in a browser with a clip as its camera."""

import re

import pytest
from playwright.sync_api import expect

from analysis.synthetic import OPEN, REST, Look, Segment, View, write_recording
from tests.server import PASSWORD

RESTING_S, HOLDING_S = 2.8, 1.8
SESSION_MS = 120_000


@pytest.fixture(scope="module")
def cameras(tmp_path_factory):
    """The therapist's, and the patient's, whose face is smaller in the picture. The clips loop."""
    folder, pause = tmp_path_factory.mktemp("cameras"), Segment("", REST, RESTING_S)
    script = [pause, Segment("ɑ", OPEN, HOLDING_S)]
    return [
        write_recording(folder / f"{scale}.y4m", script, Look(), View(400, 300, px_per_mm=scale), rate=15)
        for scale in (1.3, 1.15)
    ]


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def tab(page, name):
    page.get_by_role("navigation", name="Patient").get_by_role("link", name=name).click()


def start_camera(page):
    expect(page.locator("#cue")).to_contain_text("I can see your mouth")
    click(page, "Start")


def invite(desk):
    click(desk, "Invite a patient", "link")
    desk.get_by_label("Name").fill("Kim")
    desk.get_by_label("A child").check()
    click(desk, "Make the invitation")
    expect(desk.get_by_role("img", name="QR code")).to_be_visible()
    return desk.locator("#code").inner_text()


def join_and_consent(home, code, check):
    home.goto("/")
    click(home, "Join with a code", "link")
    home.get_by_label("Your code").fill(code.lower())
    click(home, "Go on")
    home.get_by_label("Username").fill("kim-in-therapy")
    for field in home.locator("[type=password]").all():
        field.fill(PASSWORD)
    click(home, "Make my account")
    check(home)
    home.get_by_label("parent or guardian").fill("A. Parent")
    click(home, "I agree")
    expect(home.locator("#today")).to_contain_text("nothing for today")


def record_model(desk):
    click(desk, "My model", "link")
    desk.get_by_role("button", name="father").click()
    desk.get_by_label("I am an adult").check()
    click(desk, "I agree")
    start_camera(desk)
    expect(desk.get_by_role("button", name="father")).to_contain_text("recorded", timeout=SESSION_MS)


def set_targets(desk, check):
    click(desk, "Caseload", "link")
    expect(desk.locator("#caseload")).to_contain_text("No vowels assigned")
    click(desk, "Kim", "link")
    click(desk, "Check that the contour fits their lips.", "link")
    start_camera(desk)
    desk.get_by_label("Yes, spread").check()
    expect(desk.locator("#screen")).to_have_attribute("data-phase", "free")
    click(desk, "Save the finding")
    expect(desk.get_by_role("heading", name="Resting width")).to_contain_text("Pinned")

    click(desk, "Use this set")
    desk.get_by_role("link", name="/ɑ/").click()
    expect(desk.get_by_role("cell", name="Model of")).to_be_visible()
    opening = desk.get_by_label("Opening (B), %")
    modelled = float(opening.input_value())
    assert modelled == pytest.approx(2 * OPEN.b_mm, abs=8)
    desk.locator("#editor .region").hover()
    box = desk.locator("#editor .region").bounding_box()
    desk.mouse.down()
    desk.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 - 15, steps=3)
    desk.mouse.up()
    assert modelled < float(opening.input_value()) < modelled + 6
    check(desk)
    click(desk, "Save and confirm")


def assign(desk, button, choice):
    tab(desk, "Assignments")
    click(desk, button, "link")
    desk.get_by_label("father").check()
    desk.get_by_label(choice).check()
    desk.get_by_label("Trials of each").fill("2")
    desk.get_by_label("Message").fill("Open wide, <Kim>!")
    click(desk, "Assign")


def set_goal(desk):
    tab(desk, "Goals")
    desk.get_by_label("Vowel", exact=True).select_option("ɑ")
    desk.get_by_label("Least trials").fill("2")
    desk.get_by_label("Sessions in a row").fill("1")
    click(desk, "Set the goal")
    expect(desk.locator(".goal")).to_contain_text("Too early to say")


def start_task(home, title):
    home.goto("/")
    task = home.locator(".task", has_text=title)
    expect(task).to_contain_text("Open wide, <Kim>!")
    task.get_by_role("button", name="Start").click()


def practise_while_watched(desk, home, check):
    tab(desk, "Live")
    expect(desk.locator("#waiting")).to_contain_text("not practising now")
    start_task(home, "Practise")
    click(home, "Allow")
    expect(home.locator("#watchers")).to_contain_text("is watching")
    expect(desk.locator("#doing")).to_contain_text("father")
    desk.get_by_role("button", name="moon").click()
    expect(home.locator("#steps")).to_contain_text("u")
    desk.wait_for_function("() => document.querySelector('#lips .contour').points.length === 32", polling=100)
    expect(desk.locator("#plane .dot")).to_be_visible()
    check(desk)
    expect(home.locator("#tries tr", has_text="/u/")).to_contain_text("Not yet", timeout=SESSION_MS)


def probe(home):
    start_task(home, "Check")
    expect(home.locator("#prompt")).to_contain_text("father")
    for hidden in ("#mirror", "#model", "#plane", "#verdict"):
        expect(home.locator(hidden)).to_be_hidden()
    expect(home.get_by_text("there is no score")).to_be_visible(timeout=SESSION_MS)
    click(home, "Back to today's work", "link")
    expect(home.locator(".task.done")).to_have_count(2)


def review_and_overrule(desk, check):
    tab(desk, "Charts")
    for chart in ("probes", "practice", "distance", "plane"):
        expect(desk.locator(f"[data-chart={chart}] .scatterlayer .point").first).to_be_visible()
    check(desk)
    tab(desk, "Sessions")
    desk.locator("#sessions tr", has_text="Progress probe").get_by_role("link").click()
    expect(desk.locator("#reading")).to_contain_text("inside the target")
    expect(desk.locator("#total")).to_have_text("2 of 2 matched")
    desk.get_by_label("Overrule the score").fill("Jaw only")
    desk.locator("#trials tr", has_text="Matched").last.get_by_role("button").click()
    click(desk, "Not matched")
    expect(desk.locator("#total")).to_have_text("1 of 2 matched")
    expect(desk.locator("#trials")).to_contain_text("Measured: Matched")
    desk.get_by_label("Add a note").fill("Cheerful today.")
    click(desk, "Save the note")
    check(desk)


def report(desk, check):
    tab(desk, "Reports")
    with desk.expect_download() as download:
        click(desk, "Trials as CSV", "link")
    assert ",hit,miss," in download.value.path().read_text()
    click(desk, "Draft the report")
    expect(desk.get_by_label("Subjective")).to_have_value(re.compile("Cheerful today"))
    desk.get_by_label("Plan").fill("See again in a week.")
    click(desk, "Save and view the report")
    for words in ("See again in a week.", "50% (1/2", "1 overruled", "Match the shape of /ɑ/"):
        expect(desk.locator(".sheet")).to_contain_text(words)
    expect(desk.locator("[data-chart=probes] .scatterlayer .point").first).to_be_visible()
    check(desk)
    assert desk.pdf().startswith(b"%PDF")


def test_from_the_invitation_to_the_report(site, open_page, cameras, check_accessibility):
    site.add_users(speech_therapist="therapist")
    desk, home = open_page("speech_therapist", camera=cameras[0]), open_page(camera=cameras[1], width=390)
    join_and_consent(home, invite(desk), check_accessibility)
    record_model(desk)
    set_targets(desk, check_accessibility)
    assign(desk, "Assign practice", "Live feedback")
    assign(desk, "Assign a probe", "Progress probe")
    set_goal(desk)
    practise_while_watched(desk, home, check_accessibility)
    probe(home)
    tab(desk, "Goals")
    expect(desk.locator(".goal")).to_contain_text("Met on")
    review_and_overrule(desk, check_accessibility)
    report(desk, check_accessibility)

    click(home, "Open my privacy page", "link")
    expect(home.locator("#log")).to_contain_text("Exported")
    check_accessibility(home)
