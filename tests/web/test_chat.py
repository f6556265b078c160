"""Conversations."""

from browsing import HOSTILE, ask, drop, go, look
from conftest import ROOT
from playwright.sync_api import expect
from served import BOATS, LEASE, Served, store_with

from tedder import Evals
from tedder.core.scope import Scope
from tedder.store.own_suites import own_suite

SMALL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
WATCH_DRAFTS = """
window.drafts = new Set();
const note = () => document.querySelectorAll(".answer[aria-busy]").forEach((each) => drafts.add(each.textContent));
new MutationObserver(note).observe(document, { childList: true, subtree: true });
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def send(page, *questions):
    for each in questions:
        page.get_by_label("Your message").fill(each)
        page.keyboard.press("Enter")


def test_chats_are_the_same_in_every_tab_until_they_are_deleted_or_forgotten(server, visit):
    page = visit(server, server.client())
    drop(page, "deliveries.txt", (ROOT / "examples/deliveries.txt").read_text())
    expect(page.locator(".sources .badge.good")).to_have_count(1)
    go(page, "Chat")
    send(page, "How many baguettes were delivered in total?", "And rye loaves?")
    expect(page.locator(".answer").last).to_contain_text("Read as: How many rye loaves")
    other = page.context.new_page()
    other.goto(server.url)
    expect(other.locator(".answer").first).to_contain_text("the sum of number")
    other.get_by_role("button", name="matching rows").first.click()
    expect(other.get_by_role("columnheader", name="number")).to_be_visible()
    other.keyboard.press("Escape")

    ask(page, "I live in Vardoya")
    expect(other.locator(".log")).to_contain_text("Vardoya")
    send(page, "Forget where I live")
    for tab in (page, other):
        expect(tab.locator(".answer").last).to_contain_text("Forgotten")
        expect(tab.locator(".chat")).not_to_contain_text("Vardoya")

    press(page, "New chat")
    page.reload()
    expect(page.get_by_role("heading", name="What would you like to know?")).to_be_visible()
    ask(page, "What is on my list?")
    press(page, "Chats")
    expect(page.locator(".chats li")).to_have_count(2)
    look(page, "chat-list")
    page.get_by_label("Search your chats").fill("RYE")
    expect(page.locator(".chats li")).to_have_count(1)
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("Name", exact=True).fill(HOSTILE)
    page.keyboard.press("Enter")
    expect(other.locator(".chat-bar")).to_contain_text(HOSTILE)
    press(page, HOSTILE)
    expect(page.locator(".log")).to_contain_text("And rye loaves?")
    press(page, "Chats")
    press(page, f"Delete {HOSTILE}")
    expect(other.get_by_role("heading", name="What would you like to know?")).to_be_visible()
    other.close()


def test_choosing_sources_and_marking_answers(server, visit):
    client = server.client(user := "mara")
    store_with(client, north_csv=BOATS, south_csv=b"boat,crew\nAuk,2\nGull,3\n", lease_md=LEASE)
    unread = {"id": "file-unread", "object": "vector_store.file", "status": "in_progress", "created_at": 2**40}
    objects, store = server.tedder.as_user(user).objects, client.vector_stores.create(name="slow").id
    objects.add(unread, parent=store)
    page = visit(server, client, viewport={"width": 390, "height": 800}, color_scheme="dark")
    expect(page.locator(".welcome")).to_contain_text("from 3 sources")
    expect(page.locator(".scope")).to_contain_text("1 file is still being read")
    look(page, "chat-reading")
    expect(ask(page, "How much is the rent?")).to_contain_text("1 file was still being read")
    objects.remove("vector_store.file", "file-unread", store)

    press(page, "Mark as wrong")
    page.get_by_label("The right answer").fill("2,400 pounds")
    expect(page.locator(".scope")).not_to_contain_text("being read")
    look(page, "chat-correcting")
    page.keyboard.press("Enter")
    expect(page.locator(".marks")).to_contain_text("Should be: 2,400 pounds")

    press(page, "Choose sources")
    page.get_by_label("table south").check()
    look(page, "chat-choosing")
    press(page, "Done")
    expect(page.locator(".scope")).to_contain_text("Only table south")
    page.reload()
    expect(ask(page, "How many rows are there?")).to_contain_text("south.csv")
    press(page, "Mark as right")
    expect(page.locator(".marks").last).to_contain_text("Marked right")
    look(page, "chat-marked")
    suite = own_suite(server.home, Scope(user))
    with Evals(**server.tedder.settings.as_arguments() | {"user": user}) as evals:
        run = evals.run(suite)
    assert [(each.within, run.by_case[each.id][0].status) for each in run.cases] == [
        ([], "failed"),
        (["south.csv"], "passed"),
    ]
    page.get_by_role("button", name="Unmark").first.click()
    expect(page.get_by_role("button", name="Mark as wrong")).to_be_visible()
    assert "2,400" not in suite.read_text()


def test_a_local_model_streams_and_a_reload_keeps_the_pending_questions(tmp_path, visit):
    with Served(tmp_path / "home", model=SMALL, max_output_tokens=30) as server:
        store_with(client := server.client(), lease_md=LEASE)
        page = visit(server, client)
        send(page, "Who holds the deposit?", "How much is the rent?")
        expect(page.get_by_text("Waiting for the answer above")).to_be_visible()
        expect(page.get_by_role("button", name="Delete this question")).to_have_count(2)
        page.add_init_script(WATCH_DRAFTS)
        page.reload()
        expect(page.locator(".answer[aria-busy]")).to_have_count(2)
        expect(page.locator(".answer:not([aria-busy])")).to_have_count(2, timeout=90_000)
        expect(page.locator(".answer").first).to_contain_text("tokens")
        drafts = page.evaluate("[...drafts]")
        assert any(each.endswith("Writing") and each != "Writing" for each in drafts), drafts
