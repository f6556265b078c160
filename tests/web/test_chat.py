"""Conversations."""

from browsing import ask, go
from conftest import ROOT
from playwright.sync_api import expect


def test_the_chat_outlasts_a_reload_and_names_unnamed_fields(server, visit):
    page = visit(server, server.client())
    page.get_by_role("link", name="Add files").click()
    page.locator("input[type=file]").set_input_files(ROOT / "examples/deliveries.txt")
    expect(page.locator(".sources .badge.good")).to_have_count(1)
    go(page, "Chat")
    expect(ask(page, "How many baguettes were delivered in total?")).to_contain_text("the sum of number")
    page.reload()
    page.get_by_role("button", name="matching rows").click()
    expect(page.get_by_role("columnheader", name="number")).to_be_visible()
    page.keyboard.press("Escape")
    expect(ask(page, "And rye loaves?")).to_contain_text("Read as: How many rye loaves")
    page.get_by_role("button", name="New chat").click()
    page.reload()
    expect(page.get_by_role("heading", name="What would you like to know?")).to_be_visible()
