from playwright.sync_api import expect

SLOW_MS = 300_000  # workers give way to everything else on a busy machine


def test_demo_can_be_cancelled_and_retried_and_fills_the_dashboard(new_site, open_page, check_accessibility):
    new_site.start(workers=2)
    new_site.add_users(admin="admin")
    page = open_page("admin", on=new_site)
    page.get_by_role("button", name="Load demo").click()
    expect(page.get_by_text("Every figure here is synthetic")).to_be_visible()

    page.get_by_role("link", name="Load the demo").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled")).to_be_visible()
    check_accessibility(page)
    page.get_by_role("button", name="Retry what is left").click()
    expect(page.locator(".job")).to_contain_text("left", timeout=SLOW_MS)

    page.goto("/corpora/")
    page.get_by_role("link", name="Demo").click()
    page.get_by_role("link", name="Dashboard").click()
    expect(page.locator(".job")).to_have_count(0, timeout=SLOW_MS)
    expect(page.locator(".js-plotly-plot").first).to_be_visible(timeout=SLOW_MS)
    page.goto("/jobs/")
    expect(page.locator(".job", has_text="Evaluate methods")).to_contain_text("Done", timeout=SLOW_MS)
    expect(page.get_by_text("problem")).to_have_count(0)
    check_accessibility(page)
