from playwright.sync_api import expect

from tests.support.browser import log_in
from tests.support.installation import PASSWORD
from tests.support.servers import wait_until


def test_an_editor_approves_a_suggestion_in_the_demo_and_finds_it_after_a_reload(
    iicon, page, encoder
):
    iicon.env |= {"DATABASE_URL": "postgres://127.0.0.1:1/real", "REDIS_URL": "redis://127.0.0.1:1"}
    site = iicon.start("demo")
    passwords = iicon.demo_passwords
    assert set(passwords) == {"admin", "editor", "annotator1", "annotator2", "annotator3"}
    assert not (iicon.home / "iicon.sqlite3").exists()

    log_in(page, site, "editor", passwords["editor"])
    page.get_by_role("link", name="All stories").click()
    expect(page.locator(".row")).to_have_count(12)
    page.get_by_role("link", name="Sea wall to rise").click()
    cards = page.locator("#suggestions .card")
    expect(cards).to_have_count(5, timeout=120_000)
    first, second = (cards.nth(n).locator(".words").inner_text() for n in (0, 1))

    cards.first.hover()
    expect(page.locator(".story .spoken-to")).to_have_count(1)
    cards.first.get_by_role("button", name="Approve").dblclick()
    expect(cards.first).to_contain_text("Approved by editor")
    expect(cards).to_have_count(6)
    cards.nth(1).get_by_role("button", name="Dismiss").press("Enter")
    expect(cards.nth(1).get_by_role("button", name="Undo")).to_be_focused()
    expect(cards).to_have_count(7)
    page.keyboard.press("Enter")
    expect(cards.nth(1).get_by_role("button", name="Approve")).to_be_visible()

    page.reload()
    expect(page.locator("#picks .words")).to_have_text([first], use_inner_text=True)
    expect(cards.first.locator(".words")).to_have_text(second, use_inner_text=True)

    desk = page.url
    page.get_by_role("link", name="Original").click()
    expect(page.locator(".iicon-words")).to_have_text([first], use_inner_text=True)
    page.goto(desk)

    iicon.stop()
    cards.first.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("alert")).to_contain_text("That was not saved")


def test_without_the_encoder_the_desk_still_suggests_and_says_so(iicon, page, thread_file, sample):
    iicon.lose_the_encoder()
    iicon.add_user("eve", "editor")
    iicon.run("import", thread_file(sample[0]))
    site = iicon.start()
    wait_until(lambda: iicon.count("ranking_scoring"))
    log_in(page, f"{site}/desk/1/", "eve", PASSWORD)
    expect(page.locator("#panel")).to_contain_text("encoder could not be downloaded")
    expect(page.locator("#suggestions .card")).to_have_count(5)
