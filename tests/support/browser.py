import pytest
from playwright.sync_api import sync_playwright

from tests.support.needs import program


@pytest.fixture
def page():
    """A page in real Chromium. A script error or a blocked resource fails the test."""
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda m: "Content Security" in m.text and problems.append(m.text))
        yield page
    assert problems == []


def log_in(page, site, name, password):
    page.goto(site)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()
