from playwright.sync_api import expect

from tests.support.browser import log_in
from tests.support.installation import PASSWORD


def label_by_keyboard(page, slip):
    """Longer comments get higher labels. With `slip`, the first is labelled far too low."""
    while not page.get_by_text("All done").count():
        text, here = page.locator(".to-label").inner_text(), page.url
        value = -1 if slip and len(text) > 300 else min(9, len(text) // 60)
        slip &= value >= 0
        page.keyboard.press("-" if value < 0 else str(value))
        page.wait_for_url(lambda url, here=here: url != here)
        page.wait_for_function("() => !document.querySelector('.htmx-request, .htmx-settling')")


def test_three_annotators_label_a_set_and_an_admin_adjudicates_freezes_and_evaluates(
    iicon, page, encoder, picked_sample, thread_file
):
    iicon.run("import", thread_file(*picked_sample[:2]))
    iicon.add_user("ada", "admin")
    site = iicon.start()
    log_in(page, f"{site}/sets/new/", "ada", PASSWORD)
    page.get_by_label("Name", exact=True).fill("Spring")
    page.get_by_label("How many a few is").fill("2")
    page.get_by_role("button", name="Make the set").click()
    expect(page.get_by_text("Nobody has started")).to_be_visible(timeout=60_000)

    for name in ("ann", "ben", "cat"):
        page.goto(f"{site}/people/new/")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Annotator:").check()
        page.get_by_role("button", name="make an invitation").click()
        theirs = page.context.browser.new_page()
        theirs.goto(page.locator("pre").inner_text())
        for field in theirs.locator("[type=password]").all():
            field.fill(PASSWORD)
        theirs.keyboard.press("Enter")
        theirs.get_by_role("link", name="Start").press("Enter")
        theirs.wait_for_url(lambda url: len(url) > len(site) + 30)
        if name == "ann":
            theirs.context.set_offline(True)
            theirs.keyboard.press("n")
            theirs.keyboard.type("1 note\n0")
            expect(theirs.get_by_role("alert")).to_contain_text("not saved yet")
            theirs.context.set_offline(False)
            expect(theirs.locator("#done")).to_have_text("1 done", timeout=10_000)
            theirs.keyboard.press("b")
            expect(theirs.get_by_text("You gave this one 0")).to_be_visible()
            theirs.wait_for_load_state()
        label_by_keyboard(theirs, slip=name == "cat")
    assert iicon.count("annotation_label WHERE note = '1 note'") == 1
    assert iicon.count("annotation_label WHERE value IS NOT NULL") == 3 * iicon.count(
        "annotation_item WHERE role = 'main'"
    )

    page.goto(f"{site}/sets/1/disagreements/")
    page.get_by_role("button", name="7", exact=True).click()
    expect(page.get_by_text("1 adjudicated")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Freeze").click()
    expect(page.locator(".heading")).to_contain_text("Frozen")
    page.get_by_role("link", name="Evaluate").click()
    page.get_by_role("button", name="Run the rankers").click()
    for table in ("from 3 (table 5.1)", "picks (table 5.2)", "from 6 (table 5.3)"):
        expect(page.get_by_role("region", name=table).locator("tbody tr")).to_have_count(
            8, timeout=60_000
        )
    assert "Traceback" not in iicon.log
