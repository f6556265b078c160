"""Signing in and out."""

from browsing import ask, go, look
from playwright.sync_api import expect
from served import BOATS, store_with


def test_signing_in_and_the_scopes(server, visit):
    store_with(other := server.client(), boats_csv=BOATS)
    (file,), client = other.files.list(), server.client(channels=["ops"])
    server.tedder.as_user("bob", "ops").ask("The standup is at 9")
    page = visit(server, client)
    assert page.evaluate("document.cookie") == ""
    replies = [
        page.request.post(f"{server.url}/api/sources/{file.id}/reading", data={}),
        page.request.delete(f"{server.url}/api/sources/{file.id}"),
    ]
    replies += [
        page.request.post(f"{server.url}/api/todos", data={"text": "x"}, headers={"Origin": "http://127.0.0.1:1"})
    ]
    replies += [
        page.request.post(f"{server.url}/api/schedules", data={"when": "daily", "kind": "sync", "text": "/etc"})
    ]
    assert [each.status for each in replies] == [404, 404, 403, 400]
    go(page, "Memories")
    expect(page.locator(".empty")).to_be_visible()
    page.get_by_label("Conversation").select_option("ops")
    expect(page.locator("main")).to_contain_text("The standup is at 9")
    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("Your token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("wrong or revoked")
    page.refusals = 1
    look(page, "signin")


def test_another_tab_drops_its_chat_when_its_user_signs_out_or_is_replaced(server, visit):
    def sign_in(page, client):
        page.get_by_label("Your token").fill(client.api_key)
        page.keyboard.press("Enter")

    first = visit(server, una := server.client("una"))
    second = first.context.new_page()
    second.goto(server.url)
    ask(second, "I live in Tromso")
    first.get_by_role("button", name="Sign out").click()
    expect(second.get_by_label("Your token")).to_be_visible()
    assert second.evaluate("sessionStorage.length") == 0

    sign_in(second, una)
    ask(second, "Where do I live?")
    sign_in(first, server.client("vic"))
    expect(second.locator(".who")).to_contain_text("vic")
    assert "Tromso" not in second.content() + second.evaluate("JSON.stringify(sessionStorage)")

    # A tab that slept hears nothing from the others, and is stopped by the server.
    first.close()
    second.request.post(f"{server.url}/signin", data={"token": una.api_key})
    second.get_by_label("Your message").fill("I work at Quillmark")
    second.keyboard.press("Enter")
    expect(second.locator(".who")).to_contain_text("una")
    assert "Quillmark" not in str(server.tedder.as_user("una").turns())
    first.refusals = 1

    second.context.clear_cookies()
    second.goto(f"{server.url}/signin?link=used")
    expect(second.get_by_role("alert")).to_contain_text("That link has been used")
    look(second, "spent-link")


def test_an_empty_store_is_made_without_taking_a_turn():
    """The first upload makes its store during a turn, and a second turn may be the same lock."""
    from tedder.server.openai.store_files import attach

    attach(None, {"id": "vs_1"}, [])
