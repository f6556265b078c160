"""Traces, usage and evals."""

from browsing import HOSTILE, ask, drop, go, look
from mock_models import MockModel
from playwright.sync_api import expect
from served import LEASE, Served

from tedder import Evals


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
