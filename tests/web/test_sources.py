"""Adding sources, and opening citations."""

from browsing import ask, drop, go, look
from conftest import ROOT
from playwright.sync_api import expect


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


def test_pages_whose_addresses_differ_only_by_port_are_both_kept(server, site, other_site):
    client = server.client()
    site.pages["/hours"], other_site.pages["/hours"] = "<p>The shop opens at nine.</p>", "<p>The mill opens at six.</p>"
    for each in (site, other_site, site):
        server.http(client).post("/api/sources", json={"url": f"{each.url}/hours"}).raise_for_status()
    kept = sorted(client.files.content(each.id).text for each in client.files.list())
    assert kept == [other_site.pages["/hours"], site.pages["/hours"]]
