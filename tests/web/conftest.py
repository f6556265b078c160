"""A real browser, with no error in its console."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from served import Served

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("served"), allowed_hosts="127.0.0.1", max_file_mb=2) as server:
        yield server


@pytest.fixture
def visit(browser):
    """Signs in with a client's token, or by the link. ``page.refusals`` is how many failed requests a test expects."""
    pages, errors = [], []

    def visit(server, client=None, **options):
        page = browser.new_context(**{"viewport": {"width": 1200, "height": 800}} | options).new_page()
        page.context.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.context.on("weberror", lambda error: errors.append(str(error.error)))
        page.on("dialog", lambda dialog: dialog.accept())
        page.refusals = 0
        pages.append(page)
        page.goto(server.url if client else server.entrance["link"])
        if client:
            page.get_by_label("Your token").fill(client.api_key)
            page.keyboard.press("Enter")
        expect(page.get_by_role("navigation")).to_contain_text("Chat")
        return page

    yield visit
    for page in pages:
        page.context.close()
    refused = [each for each in errors if "status of 4" in each]
    signed_out = sum("status of 401" in each for each in refused)  # A tab's poll may be refused along with its request.
    assert (len(refused) - max(0, signed_out - 1), refused) == (sum(page.refusals for page in pages), errors)
