"""Memories, todos and jobs."""

import re

from browsing import go, look
from playwright.sync_api import expect


def test_memories_todos_and_jobs_can_be_changed(server, visit):
    page = visit(server, server.client("sam"))
    for text in ("I live in Olso", "I like rye bread", "I bake on Sundays", "The oven is on floor 2"):
        server.tedder.as_user("sam").ask(text)
    go(page, "Memories")
    page.locator(".map circle").first.focus()
    expect(page.locator(".reading")).to_contain_text("sam: ")
    page.locator("li", has_text="I live in Olso").get_by_role("button", name="Correct").click()
    page.get_by_label("What it should say").fill("I live in Oslo")
    page.keyboard.press("Enter")
    expect(page.locator(".list")).to_contain_text("I live in Oslo")
    page.locator(".list li", has_text="rye").get_by_role("button", name="Forget").click()
    expect(page.locator(".list li")).to_have_count(3)
    look(page, "memories")
    assert server.tedder.as_user("sam").ask("Where do I live?").value == "Oslo"

    go(page, "Todos")
    for text in ("order flour", "call the bank"):
        page.get_by_label("Something to do").fill(text)
        page.keyboard.press("Enter")
        expect(page.locator(".list")).to_contain_text(text)
    page.get_by_role("checkbox", name="order flour").click()
    expect(page.locator(".past")).to_have_text(re.compile("order flour"))
    assert [each.text for each in server.tedder.as_user("sam").todos.list()] == ["call the bank"]
    look(page, "todos")

    go(page, "Jobs")
    page.get_by_label("What", exact=True).fill("water the plants")
    page.get_by_label("When, such as").fill("whenever")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Write it like")
    page.get_by_label("When, such as").fill("on Mondays at nine")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.refusals = 1
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("A new time").fill("every Friday at 5pm")
    page.keyboard.press("Enter")
    expect(page.locator(".list")).to_contain_text("every Friday at 17:00")
    look(page, "jobs")
    page.get_by_role("button", name="Delete").click()
    expect(page.locator(".empty")).to_contain_text("Nothing is scheduled")
