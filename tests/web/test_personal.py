"""Memories, todos and jobs."""

import re
import time
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from browsing import ask, go, look, look_for_news
from playwright.sync_api import expect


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


def row(page, text):
    return page.locator(".list li", has_text=text)


def fire(scheduler, text):
    scheduler.restore(replace(scheduler.take(scheduler.add("in 1 hour", text).id), due=time.time(), start=time.time()))


def test_two_people_a_day_apart_each_have_their_own_time(server, visit):
    pages = {}
    for name, zone in (("kiri", "Pacific/Kiritimati"), ("pago", "Pacific/Pago_Pago")):
        page = pages[name] = visit(server, server.client(name, channels=["isles"]), timezone_id=zone)
        expect(ask(page, "Remind me every Monday at 9 to fish")).to_contain_text(zone)
        expect(page.get_by_label("Mark as right")).to_have_count(0)  # No run could repeat it.
        go(page, "Todos")
        page.get_by_label("Something to do").fill("mend nets")
        page.get_by_label("Due").fill(str(datetime.now(ZoneInfo(zone)).date()))
        page.get_by_role("button", name="Add").click()
        expect(row(page, "mend nets")).to_contain_text("due today")

    kiri, pago = pages.values()
    go(kiri, "Chat")
    expect(ask(kiri, "My time zone is PST")).to_contain_text("America/Los_Angeles")
    expect(ask(kiri, "Remember for the team that the boat is at pier 4")).to_contain_text("whole team")
    go(kiri, "Jobs")
    kiri.reload()
    expect(kiri.locator("header.page")).to_contain_text("America/Los_Angeles")
    expect(row(kiri, "fish")).to_contain_text("every Monday at 09:00 (Pacific/Kiritimati)")
    expect(kiri.get_by_label("Kind").locator("option", has_text="eval")).to_have_count(0)

    go(pago, "Memories")
    expect(row(pago, "pier 4")).to_contain_text("team-wide")
    expect(row(pago, "pier 4").get_by_role("button")).to_have_count(0)
    server.tedder.as_user("kiri").memory.forget_all()  # The other tests' people would see it.

    server.tedder.as_user("kiri", "isles").ask("Add order rope to our list for January 5")
    fire(server.tedder.as_user("pago").schedule, "take the pills")
    go(pago, "Todos")
    look_for_news(pago)
    expect(pago.locator(".toast")).to_contain_text("Reminder: take the pills")
    pago.get_by_label("Conversation", exact=True).select_option("isles")
    expect(row(pago, "order rope")).to_contain_text(re.compile("kiri.*Jan 5.*Set date"))
    fire(server.tedder.as_user("pago").schedule, "feed the cat")
    look_for_news(pago)
    expect(pago.locator(".toast")).to_contain_text(["take the pills (in private)", "feed the cat (in private)"])
    look(pago, "channel todos")
    for _ in range(2):
        pago.get_by_label("Dismiss").first.click()
    row(pago, "order rope").get_by_role("checkbox").click()
    expect(pago.locator(".past")).to_have_count(1)
    go(pago, "Chat")
    expect(ask(pago, "Mark order rope as not done")).to_contain_text("Open again")
    expect(ask(pago, "What is on our list?")).to_contain_text("order rope")


def test_a_double_click_removes_one_which_can_be_undone_and_lists_keep_their_place(server, visit):
    page, una = visit(server, server.client("una")), server.tedder.as_user("una")
    for number in range(53):
        una.todos.add(f"chore {number}.")
    for hours, text in enumerate(("stretch", "drink", "rest"), 1):
        una.schedule.add(f"in {hours} hours", text)

    for name, text, verb in (("Todos", "chore 0.", "Remove"), ("Jobs", "stretch", "Delete")):
        before = una.todos.list(), una.schedule.list()
        go(page, name)
        row(page, text).get_by_role("button", name=verb).click()
        expect(row(page, text)).to_have_count(0)
        page.mouse.down(click_count=2)  # The second half comes after the next row has moved up.
        page.mouse.up(click_count=2)
        look(page, f"undo {name}")
        page.get_by_role("button", name="Undo").click()
        expect(row(page, text)).to_have_count(1)
        expect(page.locator(".toast")).to_have_count(0)
        assert (una.todos.list(), una.schedule.list()) == before

    row(page, "drink").get_by_role("button", name="Edit").click()
    page.get_by_label("A new time").fill("every Fri")
    fire(una.schedule, "look up")
    look_for_news(page)
    expect(row(page, "Reminder: look up")).to_contain_text("done")
    look(page, "editing a job")
    page.keyboard.type("day at 5pm\n")
    expect(row(page, "drink")).to_contain_text("every Friday at 17:00")
    page.get_by_label("Dismiss").click()

    go(page, "Todos")
    page.get_by_role("button", name="Next").click()
    row(page, "chore 51.").get_by_role("button", name="Edit").click()
    una.todos.add("chore 53.")
    look_for_news(page)
    expect(page.locator(".pager")).to_contain_text("51 to 54 of 54")
    expect(page.locator(".editing").get_by_label("Something to do")).to_be_focused()

    go(page, "Memories")
    page.get_by_role("button", name="Next").click()
    row(page, "chore 0.").get_by_role("button", name="Correct").click()
    page.get_by_label("What it should say").fill("The chore is sweeping")
    row(page, "chore 1.").get_by_role("button", name="Share").click()
    row(page, "chore 1.").get_by_role("button", name="Unshare").click()
    expect(row(page, "team-wide")).to_have_count(0)
    expect(page.get_by_label("What it should say")).to_have_value("The chore is sweeping")
