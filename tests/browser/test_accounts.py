import re

from playwright.sync_api import expect

from tests.server import PASSWORD, wait_until


def test_first_admin_adds_a_learner_who_logs_in(new_site, open_page, check_accessibility):
    new_site.start()
    link = wait_until(lambda: re.search(r"http://\S+/setup/\S+", new_site.log)).group()
    page = open_page(on=new_site, timezone_id="Asia/Tokyo")
    page.goto(link)
    check_accessibility(page)
    fill_account(page, "head")
    page.get_by_role("button", name="Create the admin account").click()
    expect(page.get_by_role("heading", name="Hello, head")).to_be_visible()
    check_accessibility(page)

    page.get_by_role("link", name="Add a person").click()
    fill_account(page, "kim")
    page.get_by_role("button", name="Add").click()
    expect(page.get_by_text("kim can now log in.")).to_be_visible()
    check_accessibility(page)
    page.goto("/account/")
    expect(page.get_by_label("Time zone")).to_have_value("Asia/Tokyo")

    phone = open_page("kim", on=new_site, width=390, color_scheme="dark")
    check_accessibility(phone)
    expect(phone.get_by_role("link", name="People")).to_have_count(0)
    phone.locator(".account-menu summary").click()
    phone.get_by_role("button", name="Log out").click()
    expect(phone.get_by_role("heading", name="Log in")).to_be_visible()
    check_accessibility(phone)


def test_plots_show_text_as_typed_and_follow_the_theme(open_page):
    page = open_page("learner")
    name = '<a href="/x">R&D</a>'
    page.evaluate(
        """async name => {
            const { plot } = await import("/static/frontend/shared/plots.js");
            const element = document.querySelector("main").appendChild(document.createElement("div"));
            await plot(element, [{ type: "bar", name, x: [name], y: [1], marker: { color: "var(--accent)" } }],
                       { showlegend: true });
        }""",
        name,
    )
    expect(page.locator(".legendtext")).to_have_text(name)
    expect(page.locator(".xtick text")).to_have_text(name)
    expect(page.locator(".bars .point path")).to_have_css("fill", "rgb(11, 114, 104)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".bars .point path")).to_have_css("fill", "rgb(85, 207, 188)")


def fill_account(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("The same password again").fill(PASSWORD)
