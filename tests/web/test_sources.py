"""Adding sources, and opening citations."""

from browsing import ask, choose, drop, go, look, look_for_news
from conftest import ROOT
from pdf_samples import HEIGHT, Page, build, scan
from playwright.sync_api import expect
from sheet_samples import harbour

from .test_uploads import zipped


def test_from_an_empty_home_to_a_cited_answer_and_its_trace(server, visit, site):
    page = visit(server, server.client())
    expect(page.get_by_role("heading", name="Welcome to Tedder")).to_be_visible()
    look(page, "welcome")
    page.get_by_role("link", name="Add files").click()
    page.get_by_label("Drop files").set_input_files(ROOT / "examples/lease.pdf")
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
    ask(page, "When does the shop open?").get_by_label("Citation 1").click()
    expect(page.locator(".drawer h2")).to_have_text(f"{site.url}/hours, line 1")
    expect(page.locator(".drawer").get_by_role("link")).to_have_attribute("href", f"{site.url}/hours")
    page.go_back()
    expect(page.locator(".drawer")).to_be_hidden()
    expect(page).to_have_title("Chat · Tedder")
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
    expect(page.locator(".drawer .cited > *")).to_have_text(["4", "12", "free"])
    page.keyboard.press("Escape")
    answer = ask(page, "Who showed what the mooring fee is?")
    expect(answer.get_by_label("Citation 1")).to_have_count(1)
    page.go_back()  # The panel was closed, so its step is passed over.
    expect(page).to_have_title("Sources · Tedder")

    choose(page, harbour_xlsx=harbour(40))
    expect(page.locator(".sources .badge.good")).to_have_count(3)
    go(page, "Chat")
    ask(page, "Which mooring has the keeper Ingrid?").get_by_label("Citation 1").click()
    expect(page.locator(".drawer h2")).to_have_text('harbour.xlsx, sheet "Fees 2026", row 5')
    expect(page.locator(".drawer .cited > *")).to_have_text(["5", "Quay 1", "Ingrid", "41"])
    look(page, "sheet")
    page.locator(".drawer").get_by_role("button", name="Boats").click()
    expect(page.locator(".drawer thead th")).to_have_text(["", "boat", "length"])
    page.keyboard.press("Escape")
    page.get_by_role("button", name="matching row").last.click()
    expect(page.locator(".drawer tbody td")).to_have_text(["Quay 1", "Ingrid", "41", "harbour.xlsx", "Fees 2026", "5"])


def test_a_dropped_folder_keeps_its_paths_and_its_tables_are_corrected(server, visit, write, folder):
    write("README.md", "The ferry leaves at noon.")
    write("data/README.md", "The crane lifts nine tonnes.")
    write("data/boats.csv", "code,boat,colour\nP1,Petrel,red\nS2,Skua,blue\nT3,Tern,red\n")
    write("data/trips.csv", "trip,vessel,hours,rate\n1,P1,2,10\n2,S2,3,10\n3,T3,1,30\n4,P1,4,10\n")
    write("id_rsa", "secret")
    page = visit(server, server.client())
    dragged = {"x": 600, "y": 300, "data": {"items": [], "files": [str(folder)], "dragOperationsMask": 1}}
    browser = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", dragged | {"type": kind})
    expect(page.locator(".sources .badge.good")).to_have_count(4)
    expect(page.get_by_label("Uploads")).to_contain_text("files/id_rsa It may hold keys")
    names = page.locator(".sources .title", has_text="README").all_text_contents()  # In the order that they were read.
    assert set(names) == {"files/data/README.md", "files/README.md"}

    drop(page, "README (1).md", "The crane lifts ten tonnes.")
    page.get_by_label("What README (1).md is a copy of").select_option("your files/data/README.md")
    look(page, "copy")
    page.get_by_role("button", name="Replace", exact=True).click()
    expect(page.locator(".sources li", has_text="files/data/README")).to_contain_text(["README (1).md"])

    page.get_by_label("Tables in files/data/trips.csv").click()
    panel = page.locator(".drawer")
    panel.get_by_label("Remove the link of vessel").click()
    expect(panel).to_contain_text("None. A link lets")
    panel.get_by_text("Add or correct a link").click()
    panel.get_by_role("button", name="Link", exact=True).click()
    expect(panel.get_by_role("alert")).to_contain_text("No value of trip is among the code of boats")
    page.refusals = 1
    panel.get_by_label("Field", exact=True).select_option("vessel")
    panel.get_by_role("button", name="Link", exact=True).click()
    expect(panel.get_by_label("Links of trips")).to_contain_text("vessel points at code of boatsSet by hand")
    panel.get_by_label("Rename rate").click()
    panel.get_by_label("New name of rate").fill("price")
    page.keyboard.press("Enter")
    expect(panel.get_by_label("Rename price")).to_be_visible()
    panel.get_by_label("Term, such as").fill("takings")
    panel.get_by_label("Meaning, such as").fill("hours times price")
    page.keyboard.press("Enter")
    expect(panel.get_by_label("Definitions")).to_contain_text("takings means hours times price")
    look(page, "tables")
    page.keyboard.press("Escape")
    go(page, "Chat")
    expect(ask(page, "What are the total takings of red boats?")).to_contain_text("90")
    go(page, "Sources")
    page.get_by_label("Remove all of files").click()
    expect(page.get_by_role("heading", name="No sources yet")).to_be_visible()
    page.locator("input[webkitdirectory]").set_input_files(folder)
    expect(page.get_by_label("Folders")).to_contain_text("files/ Private · 4 files")


def test_a_row_of_a_pdf_and_a_line_of_a_scan_are_highlighted(server, visit):
    page = visit(server, server.client(), viewport={"width": 390, "height": 800})
    rows = [("Machine", "Years", "Price"), ("Mixer", "3", "420"), ("Slicer", "2", "615"), ("Oven", "5", "298")]
    letter = Page().text(72, 100, "The premises were seen in March.", 14).text(72, 400, "The inspector was Gareth.", 14)
    go(page, "Sources")
    choose(page, machines_pdf=build(Page().rows([72, 200, 300], 100, rows, pitch=20)), fire_pdf=build(scan(letter)))
    expect(page.locator(".sources .badge.good")).to_have_count(2, timeout=60_000)
    go(page, "Chat")
    for question, line in (("What is the price of the Slicer?", 140), ("Who was the inspector?", 400)):
        ask(page, question).get_by_label("Citation 1").click()
        expect(spot := page.locator(".spot").first).to_be_visible(timeout=60_000)
        page.get_by_role("button", name="Zoom in").click()
        box, paper = spot.bounding_box(), page.locator(".paper").bounding_box()
        assert abs((box["y"] + box["height"] - paper["y"]) / paper["height"] * HEIGHT - line) < 10
        assert paper["width"] > 700
        look(page, f"highlight {line}")
        page.go_back()


def test_the_teams_zip_shows_to_a_colleague_whose_edited_copy_answers_alone(server, visit):
    admin, member = visit(server, server.client(admin=True)), visit(server, server.client())
    for each in (admin, member):
        go(each, "Sources")
    admin.get_by_label("Share what I add").check()
    choose(admin, rules_zip=zipped(**{"fees.md": "The mooring fee is 40 pounds.", "gate.md": "The gate is green."}))
    try:
        expect(admin.locator(".sources .badge.good")).to_have_count(2)
        look_for_news(member)
        expect(member.locator(".sources .badge.good")).to_have_count(2)
        expect(member.get_by_role("button", name="Remove")).to_have_count(0)
        drop(member, "fees.md", "The mooring fee is 55 pounds.")
        member.get_by_role("button", name="Replace for me only").click()
        expect(member.locator(".sources")).to_contain_text("Not used while your fees.md")
        for each, fee, other in ((member, "55", "40"), (admin, "40", "55")):
            go(each, "Chat")
            expect(answer := ask(each, "What is the mooring fee?")).to_contain_text(fee)
            expect(answer).not_to_contain_text(other)
            expect(each.locator(".scope")).to_contain_text("All 2 sources")
    finally:  # The other tests' people would see it.
        admin.goto(f"{server.url}/#sources")
        admin.get_by_label("Remove all of rules.zip").click()
        expect(admin.get_by_role("heading", name="No sources yet")).to_be_visible()


def test_pages_whose_addresses_differ_only_by_port_are_both_kept(server, site, other_site):
    client = server.client()
    site.pages["/hours"], other_site.pages["/hours"] = "<p>The shop opens at nine.</p>", "<p>The mill opens at six.</p>"
    for each in (site, other_site, site):
        server.http(client).post("/api/sources", json={"url": f"{each.url}/hours"}).raise_for_status()
    kept = sorted(client.files.content(each.id).text for each in client.files.list())
    assert kept == [other_site.pages["/hours"], site.pages["/hours"]]
