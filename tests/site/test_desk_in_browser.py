"""The desk as an editor works it, with every process running."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import log_in
from tests.support.installation import PASSWORD
from tests.support.platforms import Post, WordPress
from tests.support.servers import wait_until

pytestmark = pytest.mark.usefixtures("encoder")

MARKUP = "<s>a</s>"


def test_ten_suggestions_by_keyboard_then_the_embed_and_a_removal_at_the_source(
    iicon, page, new_site, sample, thread_file
):
    readers = [c for c in sample[0].comments if c.is_visible]
    fake = WordPress(
        new_site(), new_site(), [Post(int(c.id), f"{c.text} {MARKUP}") for c in readers]
    )
    site = iicon.start()
    embed = f'<script src="{site}/static/iicon/embed.js" async></script>'
    embed = f'<div style="font: italic 21px cursive">{embed}</div>'
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in sample[0].text.split("\n\n"))
    fake.site[fake.path] = (
        f"<html><body><article><h1>{sample[0].title}</h1>{paragraphs}</article>{embed}{fake.markup()}"
    )
    iicon.run("crawl", fake.site.url, "--ours", "--delay", 0)
    iicon.run("import", thread_file(*sample[1:3]))
    iicon.add_user("eve", "editor")
    iicon.wait_for_jobs()
    log_in(page, site, "eve", PASSWORD)

    def press(keys):
        for key in keys:
            page.keyboard.press(key)

    expect(page.locator(".row")).to_have_count(3)
    page.wait_for_load_state()
    press(["j", "Enter"])
    page.wait_for_url("**/desk/1/")
    loads = []
    page.on("load", loads.append)
    press("j")
    expect(page.locator(".story .spoken-to")).to_have_count(1)
    picked = page.locator(".card:focus .words").inner_text()
    # As fast as the keys will go. The slip is undone, and the same card is decided again.
    press("fd2fud" + "dd")
    expect(page.locator(".card.dismissed")).to_have_count(4)
    assert (loads, page.locator(".card.approved").count()) == ([], 1)
    press("n")
    page.wait_for_url(lambda url: not url.endswith(("/desk/1/", "/next/")))
    press("jddddl")
    wait_until(lambda: iicon.count("picks_decision WHERE undone_at IS NULL") == 10, seconds=20)
    press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Approve, and go on")
    assert iicon.count("picks_decision WHERE reason = 'off-topic'") == 1

    page.goto(fake.site.url + fake.path)
    words = page.locator(".iicon-words")
    expect(words).to_have_text([picked], use_inner_text=True)
    expect(words.locator("p").first).to_have_css("font", "italic 21px cursive")
    assert (MARKUP in picked, page.locator("s").count()) == (True, 0)

    next(post for post in fake.posts if post.text == picked).removed = True
    iicon.run("crawl", fake.site.url)
    page.add_init_script("addEventListener('iicon:loaded', () => (window.hasLoaded = true))")
    page.reload()
    page.wait_for_function("window.hasLoaded")
    expect(words).to_have_count(0)


def test_a_new_suggestion_is_announced_and_moves_nothing(iicon, page, sample, thread_file):
    iicon.add_user("eve", "editor")
    good = sample[0].comments[1]
    iicon.run(
        "import",
        thread_file(sample[0].with_comments(c for c in sample[0].comments if c != good)),
    )
    log_in(page, f"{iicon.start()}/desk/1/", "eve", PASSWORD)
    cards = page.locator(".card")
    expect(cards).to_have_count(5, timeout=60_000)
    before = [card.bounding_box() for card in cards.all()]
    iicon.run("import", thread_file(sample[0]))
    expect(page.locator(".news")).to_contain_text("new suggestion", timeout=30_000)
    assert [card.bounding_box() for card in cards.all()] == before
    page.keyboard.press("s")
    expect(page.locator(".card:has(.tag.new)").first).to_contain_text(good.text[:40])
    expect(page.locator(".news button")).to_have_count(0)
    assert [card.bounding_box() for card in cards.all()[:5]] == before


PAGES = """/desk/ /desk/1/ /desk/1/picks/ /desk/1/comments/ /desk/1/dismissed/ /desk/search/?q=flood
/desk/report/ /desk/log/ /desk/missing-texts/ /sources/ /sources/1/ /sources/1/edit/ /sources/new/
/sources/uploads/ /sources/1/publishing/ /api/ /people/ /people/1/ /password/ /login/
/sets/ /sets/new/ /sets/guide/ /sets/1/ /sets/1/agreement/ /sets/1/checks/ /sets/1/evaluations/
/desk/insights/ /desk/1/related/ /label/ /label/1/ /models/ /system/
/sources/erasure/?comment=1""".split()


def test_no_page_has_a_serious_accessibility_fault_or_is_wider_than_a_phone(iicon, page):
    site = iicon.start("demo")
    iicon.wait_for_jobs()
    log_in(page, f"{site}/desk/1/", "admin", iicon.demo_passwords["admin"])
    for action in ("Approve", "Dismiss"):
        page.locator(".card.open").first.get_by_role("button", name=action).click()
        expect(page.locator(".verdict").last).to_contain_text(action)
    faults = []
    for path in PAGES:
        assert page.goto(site + path).ok
        for width, scheme in ((1280, "light"), (360, "dark")):
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=scheme)
            found = Axe().run(page).response["violations"]
            serious = (fault for fault in found if fault["impact"] in ("serious", "critical"))
            faults += [(path, scheme, fault["id"], fault["nodes"][0]["html"]) for fault in serious]
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults.append((path, "too wide"))
    assert faults == []
