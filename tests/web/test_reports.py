"""Traces, usage and evals."""

import json
import re

import pytest
from browsing import HOSTILE, ask, go, look
from mock_models import Fail, MockModel
from playwright.sync_api import expect
from served import BOATS, LEASE, Served, store_with

from tedder import Evals
from tedder.core.errors import ModelError

PHONE = {"width": 390, "height": 800}
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("text, p, td")].map((each) =>
    parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1)))"""


def upload(page, name, text):
    page.locator(".starter input").set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_runs_are_compared_as_the_gate_does_and_read_well_on_a_dark_phone(server, visit):
    cases = [{"question": f"What is {n} + 1?", "expected": str(n + 1)} for n in range(20)]
    asked = []

    def adder(question):
        """Two cases pass once in three tries in the first run, and twice in the second."""
        n = int(question.split()[2])
        asked.append(n)
        return HOSTILE if n > 17 and asked.count(n) not in (1, 4, 5) else str(n + 1)

    with Evals(server.home, user="eve") as evals:
        worse, better = (evals.run(cases, adder, checks=["contains"], repeats=3, concurrency=1) for _ in range(2))
        gate = evals.gate(better, worse)
    page = visit(server, client := server.client("eve"), color_scheme="dark", viewport=PHONE, timezone_id="Asia/Tokyo")
    for link in page.get_by_role("navigation").get_by_role("link").all():
        expect(link).to_be_in_viewport(ratio=1)
    go(page, "Evals")
    expect(page.locator(".trend circle")).to_have_count(2)
    expect(page.locator(".runs")).to_contain_text(worse.id)
    look(page, "evals-phone")
    for number in (0, 1):
        page.get_by_role("checkbox").nth(number).check()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".drawer")).to_contain_text("Of 20 shared cases: 2 better.")
    expect(page.locator(".outcome")).to_contain_text(gate.reason)
    for text in ("Expected 19", "Failed at answer 1 of 3 tries", HOSTILE, "Passed 2 of 3 tries"):
        expect(page.locator(".cases > li").first).to_contain_text(text)
    look(page, "compare-phone")

    # A link that is opened while signed out leads to sign-in, and then on.
    report = server.url + page.get_by_role("link", name="Full report").get_attribute("href")
    for link, text in (
        (report, re.compile(f"Asia/Tokyo[^$]*Against {worse.id}")),
        (f"{server.url}/#evals/{better.id}", "20 cases"),
    ):
        page.goto("about:blank")
        page.context.clear_cookies()
        page.goto(link)
        page.get_by_label("Your token").fill(client.api_key)
        page.keyboard.press("Enter")
        expect(page.locator("body")).to_contain_text(text)
        assert (page.url, page.evaluate(SMALLEST_TEXT) >= 11) == (link, True)
        look(page, "report-phone" if link == report else "run-phone")
    other_name = server.url.replace("http://127.0.0.1", "//localhost")
    page.goto(f"{server.url}/signin?next={other_name}")
    page.wait_for_url(server.url + other_name)  # Never to another host.
    page.refusals = 1


def test_a_run_is_started_and_stopped_from_the_page_and_its_traces_are_paged_and_searched(server, visit):
    store_with(client := server.client(), lease_md=LEASE, boats_csv=BOATS)
    page = visit(server, client)
    go(page, "Evals")
    upload(page, "notes.txt", "x")
    expect(page.get_by_role("alert")).to_contain_text("A suite's name ends with")
    page.refusals = 1
    cases = ({"question": f"Who holds the deposit of flat {n}?", "expected": "Marsh"} for n in range(4000))
    upload(page, "flats.jsonl", "\n".join(map(json.dumps, cases)))
    expect(page.locator(".starter")).to_contain_text(re.compile(r"Run \w+: ([3-9]\d|\d{3}) of 4,000 done"))
    expect(page.locator(".runs")).to_contain_text("Running")
    look(page, "running")
    go(page, "Chat")
    expect(ask(page, "How much is the rent?")).to_contain_text("2,350")
    go(page, "Evals")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".runs .score")).to_have_text("Stopped")
    expect(page.get_by_role("button", name="Upload a suite")).to_be_visible()
    look(page, "stopped")

    go(page, "Traces")
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("26 to ")
    look(page, "traces")
    page.get_by_role("searchbox").fill("RENT much")
    expect(page.locator(".traces > li")).to_have_count(1)
    page.get_by_role("button", name="How much is the rent?").click()
    expect(page.locator(".outcome")).to_contain_text(re.compile("2,350.*Why.*rests on 1 passage"))
    look(page, "trace")
    page.locator(".used").get_by_role("button", name="The rent is 2,350 pounds a month.", exact=True).click()
    expect(page.locator(".drawer mark")).to_have_text("The rent is 2,350 pounds a month.")
    page.get_by_role("button", name="Back to the trace").click()
    expect(page.locator(".outcome")).to_be_visible()


def test_a_models_answer_streams_and_its_trace_and_usage_show_what_it_saw_and_cost(tmp_path, visit):
    limits = {"daily_tokens": 90_000, "daily_calls": 3}
    with (
        MockModel() as mock,
        Served(tmp_path / "home", model="openai:mock", base_url=f"{mock.url}/v1", price="1/2", **limits) as server,
    ):
        mock.script = [
            f"The rent is **2,350** pounds [1]. It is paid each month [1]. {HOSTILE.replace('1', 'x')} is no tag."
        ]
        store_with(client := server.client("ida"), lease_md=LEASE)
        page = visit(server, client)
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
        expect(page.locator(".figures")).to_contain_text("$0.00")
        look(page, "model-trace")
        page.keyboard.press("Escape")

        mock.script = ["Marsh and Fenn [1].", Fail(400, "No such model")]
        unpriced = server.tedder.as_user("ida")
        unpriced.settings = unpriced.settings.changed(price="", memory=False)
        unpriced.ask("Who holds the deposit?")
        with pytest.raises(ModelError):
            unpriced.ask("When does the lease end?")
        go(page, "Usage")
        expect(page.locator("main .figures")).to_contain_text(re.compile(r"\$0\.00\d+ \+ \d unpriced"))
        expect(page.locator(".limit.good")).to_contain_text("of 90,000 tokens")
        expect(page.locator(".limit.bad")).to_contain_text("Spent3 used of 3 calls")
        expect(page.locator(".bar-chart")).to_contain_text("tokens")
        with page.expect_download() as saved:
            page.get_by_role("button", name="Download CSV").click()
        assert "ida,openai:mock" in saved.value.path().read_text(encoding="utf-8")
        look(page, "usage")
        go(page, "Traces")
        expect(page.locator(".traces > li.bad")).to_contain_text(re.compile("lease end.*No such model.*Failed"))
        look(page, "failed-trace")
        page.goto("about:blank")
