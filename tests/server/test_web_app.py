"""Each flow of the web app in a real browser, with no error in its console."""

import os
import re
import shutil
from pathlib import Path

import pytest
from conftest import ROOT
from mock_models import MockModel
from playwright.sync_api import expect, sync_playwright
from served import BOATS, LEASE, Served, store_with

from tedder import Evals

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
HOSTILE = '<img src=x onerror="document.title=1">'


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture(scope="module")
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
    assert (len(refused), refused) == (sum(page.refusals for page in pages), errors)


def go(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page).to_have_title(f"{name} · Tedder")


def ask(page, question):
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


def look(page, name):
    """Nothing may be wider than the screen. SCREENSHOTS names a folder to keep the pictures in."""
    expect(page.locator(".waiting")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def test_from_an_empty_home_to_a_cited_answer_and_its_trace(server, visit, site):
    page = visit(server, server.client())
    expect(page.get_by_role("heading", name="Welcome to Tedder")).to_be_visible()
    look(page, "welcome")
    page.get_by_role("link", name="Add files").click()
    page.locator("input[type=file]").set_input_files(ROOT / "examples/lease.pdf")
    drop(page, "broken.pdf", "%PDF-1.4 nothing")
    drop(page, "huge.txt", "a" * 2_100_000)
    site.pages["/hours"] = "<h1>Hours</h1><p>The shop opens at nine.</p>"
    page.get_by_label("address of a web page").fill(f"{site.url}/hours")
    page.keyboard.press("Enter")
    expect(page.locator(".sources .badge.good")).to_have_count(2)
    expect(page.locator(".sources li", has_text="broken.pdf")).to_contain_text("failed")
    expect(page.get_by_role("alert")).to_contain_text("over the limit of 2 MB")
    look(page, "sources")
    page.get_by_label("Remove broken.pdf").click()
    expect(page.locator(".sources li")).to_have_count(2)

    go(page, "Chat")
    assert "nine" in ask(page, "When does the shop open?").inner_text()
    ask(page, "How much notice must be given?").get_by_label("Citation 1").click()
    expect(page.get_by_alt_text("Page 2, with the passage highlighted")).to_be_visible()
    look(page, "pdf")
    page.get_by_role("button", name="Show the text").click()
    expect(page.locator(".drawer mark")).to_contain_text("notice")
    page.keyboard.press("Escape")
    expect(page.locator(".answer").last.get_by_label("Citation 1")).to_be_focused()
    page.get_by_role("button", name="How it was answered").last.click()
    expect(page.locator(".drawer")).to_contain_text("Dropped, and why")
    page.locator(".timeline summary", has_text="candidates").click()
    expect(page.locator(".timeline details[open]")).to_contain_text("lease.pdf, page 2")
    page.keyboard.press("Escape")
    go(page, "Traces")
    page.get_by_role("button", name="When does the shop open?").click()
    expect(page.locator(".drawer")).to_contain_text("No language model was called")
    look(page, "trace")


@pytest.mark.parametrize("phone", [False, True])
def test_a_count_opens_its_rows_and_a_grouped_answer_is_a_chart(server, visit, phone):
    store_with(
        client := server.client("ada" if phone else "mira"),
        deliveries_txt=(ROOT / "examples/deliveries.txt").read_bytes(),
    )
    options = (
        {"viewport": {"width": 375, "height": 720}, "color_scheme": "dark", "device_scale_factor": 2} if phone else {}
    )
    page, kind = visit(server, client, **options), "phone" if phone else "desk"
    counted = ask(page, "How many deliveries went to Fenwick School?")
    expect(counted).to_contain_text("Exact")
    expect(ask(page, "How many deliveries went to each customer?").locator(".bars li").nth(1)).to_be_visible()
    look(page, f"chat-{kind}")
    page.get_by_role("button", name="See the 30 matching rows").click()
    expect(page.locator(".drawer tbody tr")).to_have_count(30)
    expect(page.locator(".query")).to_contain_text("Fenwick School")
    look(page, f"rows-{kind}")
    page.get_by_role("button", name="Close").click()
    go(page, "Sources")
    page.get_by_label("Tables in deliveries.txt").click()
    expect(page.locator(".drawer")).to_contain_text("120 rows")
    page.keyboard.press("Escape")
    for name in ("Sources", "Memories", "Todos", "Jobs", "Traces", "Usage", "Evals"):
        go(page, name)
        look(page, f"{name}-{kind}")


def test_html_in_a_files_name_and_text_stays_text(server, visit):
    page = visit(server, server.client())
    drop(
        page,
        f"{HOSTILE}.csv",
        f"name,colour\n<b>Petrel,red\n'{HOSTILE}',red\nSkua,<script>alert(1)\n".replace('"', "'"),
    )
    drop(page, f"{HOSTILE}.txt", f"The gate code is {HOSTILE} and <script>alert(1)</script> too.")
    expect(page.locator(".sources .badge.good")).to_have_count(2)
    expect(page.locator(".sources")).to_contain_text(f"{HOSTILE}.txt")
    go(page, "Chat")
    ask(page, f"Remember that the sign says {HOSTILE}")
    for question, opener, shown in (
        ("What is the gate code?", "Citation 1", "<script>"),
        ("How many rows are red?", "matching rows", "<b>Petrel"),
    ):
        answer = ask(page, question)
        for name, text in ((opener, shown), ("How it was answered", "<img src=x")):
            answer.get_by_role("button", name=name).click()
            if name.startswith("How"):
                page.locator(".timeline summary", has_text="context").click()
            expect(page.locator(".drawer")).to_contain_text(text)
            assert page.locator("body script, body b, img[src=x]").count() == 0
            page.keyboard.press("Escape")
    go(page, "Memories")
    expect(page.locator(".list")).to_contain_text(HOSTILE)
    assert "default-src 'none'" in page.request.get(server.url).headers["content-security-policy"]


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


def test_eval_runs_have_a_trend_a_report_and_a_comparison(server, visit):
    cases = [{"question": f"What is {n} + 1?", "expected": str(n + 1)} for n in range(20)]
    with Evals(server.home, user="eve") as evals:
        for wrong in (0, 2, 9):

            def adder(question, wrong=wrong):
                return HOSTILE if (n := int(question.split()[2])) < wrong else str(n + 1)

            evals.run(cases, adder, checks=["contains"], cache=False)
    page = visit(server, server.client("eve"))
    go(page, "Evals")
    expect(page.locator(".trend circle")).to_have_count(3)
    look(page, "evals")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Report").first.click()
    expect(opened.value.locator("h1")).to_contain_text("adder")
    for number in (0, 2):
        page.get_by_role("checkbox").nth(number).check()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".drawer")).to_contain_text("8 of 20 shared cases changed")
    expect(page.locator(".sides li").first).to_contain_text(HOSTILE)
    look(page, "compare")


def test_a_models_answer_streams_and_its_trace_and_usage_show_what_it_saw_and_cost(tmp_path, visit):
    with (
        MockModel() as mock,
        Served(
            tmp_path / "home", model="openai:mock", base_url=f"{mock.url}/v1", price="1/2", daily_tokens=90_000
        ) as server,
    ):
        mock.script = [
            f"The rent is **2,350** pounds [1]. It is paid each month [1]. {HOSTILE.replace('1', 'x')} is no tag."
        ]
        page = visit(server)
        drop(page, "lease.md", LEASE.decode())
        expect(page.locator(".sources .badge.good")).to_have_count(1)
        go(page, "Chat")
        page.evaluate(
            """new MutationObserver((all) => {
                const added = all.flatMap((each) => [...each.addedNodes]);
                window.drafted ||= added.some((node) => node.textContent == "Writing");
            }).observe(document.body, {subtree: true, childList: true})"""
        )
        expect(answer := ask(page, "How much is the rent?")).to_contain_text("<img src=x")
        assert page.evaluate("window.drafted")
        answer.get_by_role("button", name="How it was answered").click()
        expect(page.locator(".drawer")).to_contain_text("<evidence>")
        expect(page.locator(".figures")).to_contain_text("$0.000")
        look(page, "model-trace")
        page.keyboard.press("Escape")
        go(page, "Usage")
        expect(page.locator("main")).to_contain_text("of 90,000")
        look(page, "usage")
        page.goto("about:blank")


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


def test_the_cited_row_is_marked_and_a_broken_file_replaces_nothing(server, visit):
    page = visit(server, client := server.client())
    drop(page, "rooms.csv", "room,status\n112,free\n212,free\n12,free\n7,taken\n")
    drop(page, "fees.md", "As shown by Smith [1], the mooring fee is 40 pounds.")
    expect(page.locator(".sources .badge.good")).to_have_count(2)
    drop(page, "rooms.csv", "%PDF-1.4 nothing")
    expect(page.get_by_role("alert")).to_contain_text("The earlier file of that name is kept")
    page.refusals = 1
    assert len(client.files.list().data) == 2

    go(page, "Chat")
    ask(page, "What is the status of room 12?").get_by_label("Citation 1").click()
    before = page.locator(".drawer mark").evaluate("mark => mark.previousSibling.textContent")
    assert before.endswith("212,free\n")
    page.keyboard.press("Escape")
    answer = ask(page, "Who showed what the mooring fee is?")
    expect(answer.get_by_label("Citation 1")).to_have_count(1)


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


def test_an_empty_store_is_made_without_taking_a_turn():
    """The first upload makes its store during a turn, and a second turn may be the same lock."""
    from tedder.server.openai.store_files import attach

    attach(None, {"id": "vs_1"}, [])


def test_pages_whose_addresses_differ_only_by_port_are_both_kept(server, site, other_site):
    client = server.client()
    site.pages["/hours"], other_site.pages["/hours"] = "<p>The shop opens at nine.</p>", "<p>The mill opens at six.</p>"
    for each in (site, other_site, site):
        server.http(client).post("/api/sources", json={"url": f"{each.url}/hours"}).raise_for_status()
    kept = sorted(client.files.content(each.id).text for each in client.files.list())
    assert kept == [other_site.pages["/hours"], site.pages["/hours"]]
