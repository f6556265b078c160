"""What a person does in the web app."""

import os
from pathlib import Path

from playwright.sync_api import expect

HOSTILE = '<img src=x onerror="document.title=1">'


def go(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page).to_have_title(f"{name} · Tedder")


def ask(page, question):
    expect(page.locator(".log:not([aria-busy])")).to_be_attached()
    count = page.locator(".answer").count()
    page.get_by_label("Your message").fill(question)
    page.keyboard.press("Enter")
    expect(page.locator(".answer:not([aria-busy])")).to_have_count(count + 1)
    return page.locator(".answer").last


def drop(page, name, text):
    files = page.evaluate_handle(
        "([name, text]) => { const t = new DataTransfer(); t.items.add(new File([text], name)); return t }",
        [name, text],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": files})


def choose(page, **files):
    """Under Sources. The names of the files have a dot for their underscore."""
    given = [{"name": name.replace("_", "."), "mimeType": "", "buffer": data} for name, data in files.items()]
    page.get_by_label("Drop files").set_input_files(given)


def look_for_news(page):
    """As on coming back to the tab, so as not to wait for the next look."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def look(page, name):
    """Nothing may be wider than the screen. SCREENSHOTS names a folder to keep the pictures in."""
    expect(page.locator(".waiting")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))
