"""Answers, with their tables and charts."""

import re

from browsing import HOSTILE, ask, drop, go, look
from playwright.sync_api import expect
from served import BOATS, store_with

FORMULA = "@SUM(A1)"
SALES = f"date,region,town,amount\n2025-01-03,East,{FORMULA},£9982920\n" + "".join(
    f"2025-{1 + n % 6:02}-03,{('East', 'South')[n // 6 % 2]},T{town},£{70_000 * (n + 1)}\n"
    for n in range(87)
    for town in [chr(97 + n % 26) + chr(97 + n // 26)]
)
MARKDOWN = f"""# Setup
Run `make *all*` with **care**, *slowly*: [docs](https://example.org/a), [bad](javascript:alert(1)), __init__, 2*3*4.

3. One
   - {HOSTILE} ![dot](https://example.org/dot.png)
4. Two
   ```sh
   echo '<b>hi</b>'
     done
   ```

| a \\| b | c |
|---|--:|
| x | 9,982,920 |

The rent is due. The moon is `cheese`. (unsupported) It costs 999 (unverified) pounds."""


def downloaded(page, button):
    with page.expect_download() as event:
        button.click()
    return event.value.path().read_text(encoding="utf-8")


def test_results_chart_sort_page_and_download_on_a_dark_phone(server, visit):
    store_with(client := server.client(), sales_csv=SALES.encode())
    page = visit(server, client, viewport={"width": 390, "height": 800}, color_scheme="dark")
    towns = ask(page, "What is the total amount for each town?")
    assert "Exact" in towns.inner_text()
    expect(towns).not_to_contain_text("38 more")
    assert towns.get_by_text("£9,982,920", exact=True).bounding_box()["height"] < 25
    look(page, "bars-phone")
    for first in (25, 49):
        towns.get_by_role("button", name="Next").click()
        expect(towns).to_contain_text(f"{first} to {first + 23} of 88")
    assert "£9,982,920" in downloaded(page, towns.get_by_role("button", name="Download chart"))

    towns.get_by_role("button", name="Table", exact=True).click()
    heading = towns.get_by_role("columnheader", name="amount (£)")
    for order, first in (("descending", "9,982,920"), ("ascending", "70,000")):
        heading.get_by_role("button").click()
        expect(heading).to_have_attribute("aria-sort", order)
        expect(towns.locator("td.number").first).to_have_text(first)
    lines = downloaded(page, towns.get_by_role("button", name="Download CSV")).splitlines()
    assert (len(lines), lines[0][0], lines[-1]) == (89, "\ufeff", f"'{FORMULA},9982920")

    towns.get_by_role("button", name="See the 88 matching rows").click()
    rows = page.locator(".drawer")
    rows.get_by_role("button", name="amount").click()
    expect(rows.locator("[aria-sort=descending]")).to_have_text("amount")
    rows.get_by_role("button", name="Next").click()
    expect(rows.locator("tbody tr")).to_have_count(38)
    expect(rows.locator("tbody tr").last).to_contain_text("Taa")
    look(page, "rows-phone")
    lines = downloaded(page, rows.get_by_role("button", name="Download CSV")).splitlines()
    assert len(lines) == 89
    assert f"'{FORMULA},9982920,sales.csv" in lines[1]
    page.keyboard.press("Escape")

    months = ask(page, "Total amount by month and region")
    expect(months.locator(".plot g")).to_have_count(2)
    months.locator(".plot").press("ArrowLeft")
    expect(months.locator(".keys")).to_contain_text(re.compile(r"2025-05.*South £[\d,]+"))
    assert months.get_by_text("£10M").bounding_box()["width"] > 28
    look(page, "lines-phone")


def test_a_decline_and_a_choice_lead_on_by_a_click_and_markdown_stays_text(server, visit):
    client = server.client()
    page = visit(server, client, permissions=["clipboard-read", "clipboard-write"])
    expect(ask(page, "When is the rent due?")).to_contain_text("Add files under Sources.")
    store_with(client, boats_csv=BOATS, ships_csv=BOATS + b"Auk,3,red\n")
    expect(ask(page, "How many boats are red quickly?").locator(".verdict")).to_contain_text("Not exact")
    declined = ask(page, "What is the average weight of boats per driver?")
    expect(declined.locator(".verdict")).to_contain_text("No answer")
    declined.get_by_role("button", name="How many boats are there?").click()
    expect(page.locator(".answer").nth(3).locator(".short")).to_contain_text("3")
    unclear = ask(page, "How many rows have a length over 2?")
    expect(unclear.locator(".verdict")).to_contain_text("Not clear")
    unclear.get_by_role("button", name="ships.csv: 4").click()
    expect(page.locator(".answer").nth(5)).to_contain_text(re.compile(r"Exact\s*4"))
    expect(page.locator(".log")).not_to_contain_text(re.compile("--in|`tedder"))
    look(page, "choices")

    page.evaluate(
        "async (text) => document.querySelector('main').prepend((await import('/assets/answer.js')).shownDraft(text))",
        MARKDOWN,
    )
    shown = page.locator(".markdown").first
    for part, texts in {
        "h3": ["Setup"],
        "p code": ["make *all*", "cheese"],
        "strong, em": ["care", "slowly"],
        "a": ["docs", "dot"],
        "li[value='3'] li": [f"{HOSTILE} dot (example.org)"],
        "th": ["a | b", "c"],
        "mark": ["The moon is cheese.", "999"],
        ".badge": ["unsupported", "unverified"],
        "img, b": [],
    }.items():
        assert shown.locator(part).all_text_contents() == texts
    expect(shown).to_contain_text("bad (javascript:alert(1)), __init__, 2*3*4.")
    shown.get_by_role("button", name="Copy the code").click()
    expect(page.locator(".toast")).to_contain_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == "echo '<b>hi</b>'\n  done"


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
