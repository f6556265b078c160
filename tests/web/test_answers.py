"""Answers, with their tables and charts."""

import pytest
from browsing import HOSTILE, ask, drop, go, look
from conftest import ROOT
from playwright.sync_api import expect
from served import store_with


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
