"""Makes the pictures in docs/images from a new installation with the synthetic demo. Needs Chromium.

.venv/bin/python -m scripts.screenshots
"""

import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Locator, Page, expect, sync_playwright

from tests.server import PASSWORD, ROOT, Site

DESK, PHONE = (1200, 900), (390, 720)
DRAWN_MS, PATIENCE_MS = 1500, 120_000
GAP_PX = 24


def click(page: Page, name: str) -> None:
    page.get_by_role("link", name=name).or_(page.get_by_role("button", name=name)).first.click()


def scroll_to(element: Locator) -> None:
    element.evaluate("element => scrollBy(0, element.getBoundingClientRect().top - 40)")


def picture(page: Page, wait_ms: int = DRAWN_MS) -> Image.Image:
    page.mouse.move(0, 0)
    page.wait_for_timeout(wait_ms)
    return Image.open(BytesIO(page.screenshot()))


def save(name: str, *pictures: Image.Image) -> None:
    """Side by side."""
    width, height = pictures[0].size
    sheet = Image.new("RGB", ((width + GAP_PX) * len(pictures) - GAP_PX, height), "#c9d3d0")
    for index, one in enumerate(pictures):
        sheet.paste(one, ((width + GAP_PX) * index, 0))
    sheet.save(ROOT / f"docs/images/{name}.webp", quality=88)


def log_in(page: Page, size: tuple[int, int]) -> None:
    page.context.clear_cookies()
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto("/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Log in")
    page.wait_for_url("/")


def practising(page: Page) -> Image.Image:
    page.goto("/practice/demo/")
    expect(page.locator("#cue")).to_have_attribute("data-kind", "hold")
    return picture(page, 300)


def admin(page: Page) -> None:
    log_in(page, DESK)
    save("admin-home", picture(page))
    page.goto("/corpora/1/dashboard/")
    scroll_to(page.get_by_role("heading", name="The A-B plane"))
    save("dashboard", picture(page))
    click(page, "Classifiers")
    click(page, "Train and test")
    expect(page.get_by_text("folds by recording", exact=False).first).to_be_attached()
    expect(page.locator(".job")).to_have_count(0)
    click(page, "default")
    scroll_to(page.get_by_role("heading", name="Vowels").first)
    save("classifier", picture(page))
    save("practice", practising(page))


def therapist(page: Page) -> None:
    log_in(page, DESK)
    click(page, "as the therapist")
    page.goto("/patients/")
    save("caseload", picture(page))
    click(page, "Synthetic patient A")
    for tab in ("Targets", "Charts"):
        page.get_by_role("navigation", name="Patient").get_by_role("link", name=tab).click()
        save(tab.lower(), picture(page))


def learner(page: Page) -> None:
    log_in(page, PHONE)
    click(page, "as a learner")
    scroll_to(page.locator("#today"))
    home = picture(page)
    page.goto("/progress/")
    progress = picture(page)
    save("phone", home, practising(page), progress)


def main() -> None:
    expect.set_options(timeout=PATIENCE_MS)
    with TemporaryDirectory() as folder, Site(Path(folder)) as site, sync_playwright() as playwright:
        site.run("demo")
        site.add_users(admin="admin")
        site.start(2)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(base_url=site.url)
        for role in (admin, therapist, learner):
            role(page)


if __name__ == "__main__":
    main()
