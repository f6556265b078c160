"""Schedules under a fake clock, with real workers and a real store."""

import json
import threading
import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from conftest import NO_MODELS
from served import until

from tedder import Tedder, TedderError

VIENNA = ZoneInfo("Europe/Vienna")


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = datetime(2026, 3, 23, 8, tzinfo=UTC).timestamp()  # A Monday.

    monkeypatch.setattr(time, "time", lambda: Clock.now)
    return Clock


@pytest.fixture
def opened(tmp_path):
    made = []

    def opened(**settings):
        made.append(Tedder(tmp_path / "home", **{"user": "ada", "time_zone": "Vienna", **NO_MODELS} | settings))
        return made[-1]

    yield opened
    for each in made:
        each.close()


def run_once(tedder, clock, text, kind):
    schedule = tedder.schedule.add("in 5 minutes", text, kind)
    for _ in range(3):
        clock.now += 400
        list(tedder.work())
    (run,) = tedder.schedule.history(schedule.id)
    return run


@pytest.mark.parametrize("change", ["2026-03-29", "2026-10-25"])
def test_a_daily_0230_job_in_vienna_runs_once_a_day_with_two_workers_and_a_restart(clock, opened, site, change):
    midnight = datetime.fromisoformat(change).replace(tzinfo=VIENNA).timestamp()
    clock.now, site.pages["/hook"], calls = midnight - 2 * 86_400, "ok", []
    workers = [opened(allowed_hosts="127.0.0.1") for _ in range(2)]
    workers[0].schedule.add("30 2 * * *", f"{site.url}/hook", "webhook")
    together = threading.Barrier(2)

    def work(tedder):
        together.wait()
        calls.extend(datetime.fromtimestamp(clock.now, VIENNA) for _ in tedder.work())

    while clock.now < midnight + 3 * 86_400 - 7200:
        clock.now += 600 if 0 <= clock.now - midnight < 5 * 3600 else 1800
        if clock.now == midnight + 3 * 3600:  # In autumn, inside the repeated hour.
            for each in workers:
                each.close()
            workers = [opened(allowed_hosts="127.0.0.1") for _ in range(2)]
        threads = [threading.Thread(target=work, args=[each]) for each in workers]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    assert [(each.date() - calls[0].date()).days for each in calls] == [0, 1, 2, 3, 4]
    assert [f"{each:%H:%M}" for each in calls] == [
        "02:30",
        "02:30",
        "03:00" if "-03-" in change else "02:30",
        "02:30",
        "02:30",
    ]
    assert len(site.bodies) == len({headers["Idempotency-Key"] for _, headers in site.requests}) == 5
    assert [each.state for each in workers[0].schedule.history()] == ["done"] * 5


def test_a_channels_reminder_waits_for_its_owner_unless_the_room_is_told(clock, opened):
    ada, bob = (opened().as_user(name, "ops") for name in ("ada", "bob"))
    ada.schedule.add("every day at 10:00", "stand up")
    clock.now += 86_400
    assert bob.schedule.news() == [] and list(map(str, ada.schedule.news())) == ["Reminder: stand up"]
    clock.now += 86_400
    (service := bob.surface("chat")).link("channel", "7", "ops")
    assert [(each.channel, each.run.user) for each in service.deliveries()] == [("7", "ada")]


def test_the_jobs_of_a_revoked_user_and_their_guests_stop_until_they_have_a_token(clock, opened, site):
    ada = opened(allowed_hosts=f"127.0.0.1:{site.server_port}")
    guest, ops = ada.as_user(ada.scope.guest("bob").user), ada.as_user("ada", "ops")
    site.pages["/hook"] = "ok"
    own, in_ops = ada.tokens.create("ada"), ada.tokens.create("ada", channels=["ops"])
    for each in (ada, guest, ops):
        each.schedule.add("every day at 10:00", f"{site.url}/hook", "webhook")
        each.schedule.add("every day at 10:00", "stand up")

    def day():
        clock.now += 86_400
        list(ada.work())
        return [{run.state for run in each.schedule.history(limit=2)} for each in (ada, guest, ops)]

    ada.tokens.revoke(in_ops.id)
    assert day() == [{"done"}, {"done"}, {"skipped"}] and ops.schedule.news() == []
    clock.now += 86_400
    ada.schedule.news()  # The webhooks' runs are queued now.
    ada.worker.register("chore", site.requests.append)
    chore = guest.queue("chore", {})
    ada.tokens.revoke(own.id)
    assert day() == [{"skipped"}] * 3 and len(site.requests) == 2 and ada.job_state(chore) == "failed"
    assert all("access is revoked" in str(each) for each in guest.schedule.history(limit=2))
    with pytest.raises(TedderError, match="access is revoked"):
        ada.schedule.add("in 5 minutes", "tea")
    ada.tokens.create("ada", channels=["ops"])
    assert day() == [{"done"}] * 3


def test_an_eval_under_way_ends_when_its_user_is_revoked(opened, tmp_path, monkeypatch):
    (slow := tmp_path / "slow").write_text(f"#!/bin/sh\ntouch {tmp_path}/begun\nexec sleep 60\n")
    slow.chmod(0o700)
    monkeypatch.setattr("sys.executable", str(slow))
    ada = opened()
    token = ada.tokens.create("ada")
    ada.schedule.schedules.change(ada.schedule.add("in 5 minutes", str(slow), "eval"), due=1, start=1)
    (working := threading.Thread(target=lambda: list(ada.work()))).start()
    until((tmp_path / "begun").exists)
    ada.tokens.revoke(token.id)
    working.join(20)
    assert [each.state for each in ada.schedule.history()] == ["skipped"]


def test_a_reminder_by_request_comes_once_in_its_own_conversation(clock, opened):
    ops = opened().as_user("ada", "ops")
    ops.ask("My time zone is New York")
    answer = ops.ask("Remind me on Mondays at nine to water the plants")
    assert (answer.tool, answer.value) == ("schedule", "2026-03-23T09:00:00-04:00")
    assert ops.schedule.news() == []
    clock.now += 20 * 86_400  # Three Mondays pass while nothing runs.
    assert opened().schedule.news() == []
    assert list(map(str, ops.schedule.news())) == ["Reminder: water the plants"]
    assert ops.schedule.news() == [] and ops.schedule.list()[0].next == "2026-04-13T09:00:00-04:00"


def test_requests_list_change_and_delete(clock, opened):
    tedder = opened()
    tedder.ask("remind me tomorrow at 3pm to call the dentist")
    tedder.ask("remind me in 20 minutes to check the oven")
    assert tedder.ask("what are my reminders?").value == ["check the oven", "call the dentist"]
    assert tedder.ask("move the dentist reminder to Friday at 4pm").value == "2026-03-27T16:00:00+01:00"
    tedder.ask("cancel the oven reminder")
    assert [each.text for each in tedder.schedule.list()] == ["call the dentist"]


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("on Friday at 9", "10", "on Friday 27 March 2026 at 10:00"),
        ("tomorrow at 5pm", "6", "on Tuesday 24 March 2026 at 18:00"),
        ("tomorrow at 5:30pm", "Friday", "on Friday 27 March 2026 at 17:30"),
        ("today at 11am", "8am", "on Tuesday 24 March 2026 at 08:00"),
        ("every Monday at 9", "10:15", "every Monday at 10:15"),
        ("every Monday at 7pm", "Sunday", "every Sunday at 19:00"),
        ("every Monday at 7pm", "every day", "every day at 19:00"),
        ("every Monday at 9", "tomorrow at 8", "on Tuesday 24 March 2026 at 08:00"),
        ("every Monday at 9", "every hour", "every hour"),
    ],
)
def test_a_new_time_keeps_what_it_leaves_unsaid(clock, opened, old, new, kept):
    (tedder := opened()).schedule.add(old, "stretch")
    assert f"stretch, {kept}" in tedder.ask(f"Move the stretch reminder to {new}").answer


def test_a_deletion_is_undone_unless_it_would_keep_a_secret(clock, opened):
    tedder = opened(allowed_hosts="127.0.0.1")
    before = [tedder.schedule.add("in 1 hour", "rest"), tedder.schedule.add("every Friday at 9", "stretch")]
    for said in ("Cancel the stretch reminder", "Delete all my reminders"):
        tedder.ask(said)
        assert tedder.ask("Undo").answer.startswith("Set again")
        assert tedder.schedule.list() == before
    hook = tedder.schedule.add("in 1 hour", "http://127.0.0.1/hush", "webhook")
    assert "hush" not in str(tedder.trace(tedder.ask(f"Delete job {hook.id}").trace))
    assert "cannot be undone" in tedder.ask("Undo").answer
    tedder.as_user("ada", "ops").schedule.add("in 1 hour", "tidy up")
    assert "is ada's" in tedder.as_user("bob", "ops").ask("Cancel the tidy up reminder").answer


def test_what_a_request_lacks_is_asked_for_and_taken_from_the_reply(clock, opened):
    tedder = opened()
    assert tedder.ask("Can you set a reminder?").status == "ambiguous"
    assert "When" in tedder.ask("to call Bob").answer
    assert tedder.as_user("bob").ask("tomorrow at 10").tool != "schedule"
    assert tedder.ask("tomorrow at 10").value == "2026-03-24T10:00:00+01:00"
    assert [each.text for each in tedder.schedule.list()] == ["call Bob"]


@pytest.mark.parametrize("when", ["every day at 8 until Friday", "every weekday except Friday at 9"])
def test_a_condition_that_cannot_be_kept_is_refused(clock, opened, when):
    tedder = opened()
    assert tedder.ask(f"Remind me {when} to take pills").status == "not_found" and tedder.schedule.list() == []


def test_only_its_creator_changes_a_job(clock, opened):
    ada, bob = opened(channel="ops"), opened(channel="ops", user="bob")
    job = ada.schedule.add("hourly", "How much is the rent?", "ask")
    assert ada.schedule.add("hourly", "How much is the rent?", "ask") == job == bob.schedule.list()[0]
    for act in (
        lambda: bob.schedule.delete(job.id),
        lambda: bob.schedule.change(job.id, text="x"),
        lambda: opened().schedule.delete(job.id),
    ):
        with pytest.raises(TedderError, match=r"ada's|no schedule"):
            act()
    assert ada.schedule.change(job.id, zone="Kolkata").next == "2026-03-23T14:00:00+05:30"


def test_a_job_asks_a_prompt_but_is_not_remembered_and_cannot_schedule(clock, opened, write):
    tedder = opened()
    tedder.add(write("boats.csv", "name,length\nPetrel,9\nSkua,12\n"))
    run = run_once(tedder, clock, "What is the total length?", "ask")
    assert run.output.startswith("21") and "boats.csv" in run.output and tedder.trace(run.trace)
    assert "cannot change schedules" in run_once(tedder, clock, "remind me hourly to breed", "ask").output
    run_once(tedder, clock, "I live in Oslo", "ask")
    assert tedder.schedule.list() == tedder.memory.list(kind="fact") == [] and len(tedder.schedule.news()) == 3


def test_a_job_syncs_and_another_writes_a_count(clock, opened, write, folder):
    tedder = opened()
    write("boats.csv", "name,length\nPetrel,9\nSkua,12\n")
    tedder.add(folder)
    tedder.use("database", statement="create table fleet (size)")
    write("boats.csv", "name,length\nPetrel,9\nSkua,12\nTern,7\n")
    assert "updated 1" in run_once(tedder, clock, "", "sync").output
    assert run_once(tedder, clock, "insert into fleet select count(*) from boats", "sql").state == "done"
    assert tedder.use("database", statement="select size from fleet").value == 3
    assert tedder.schedule.news() == [], "chores that went well are no news"


@pytest.mark.parametrize("is_named", [False, True])
def test_a_timed_sync_publishes_nothing(clock, opened, write, folder, is_named):
    tedder = opened()
    write("lunch.md", "Lunch is at noon.")
    write("hr/pay.md", "Imre earns 61,200.")
    write("law/case.md", "The case is lost.")
    for name in ("hr", "law"):
        tedder.add(folder / name, private=True)
    tedder.add(folder)
    tedder.remove(folder / "law")
    write("hr/bonus.md", "Ola gets a bonus.")
    run_once(tedder, clock, str(folder / "law") if is_named else "", "sync")
    assert [each.name for each in tedder.as_user("bo").files()] == ["lunch.md"]
    assert ("bonus.md" in [each.name for each in tedder.files()]) != is_named


def test_a_job_runs_an_eval_monitor_and_chat_names_no_path(clock, opened, lease):
    tedder = opened()
    tedder.add(lease)
    (suites := tedder.settings.home / "suites").mkdir(parents=True)
    (suites / "rent.jsonl").write_text(json.dumps({"question": "How much is the rent?", "expected": "2,350"}))
    for kind in ("eval", "sync"):
        with pytest.raises(TedderError, match="From a conversation"):
            tedder.use("schedule", action="create", when="daily", kind=kind, text=str(lease))
    run = run_once(tedder, clock, "rent", "eval")
    assert run.state == "done" and "baseline" in run.output.lower()


@pytest.mark.sqlite
def test_a_scheduled_review_reports_what_keeps_failing_with_a_fix(clock, opened, site):
    clock.now = datetime.now(UTC).timestamp()
    tedder = opened(allowed_hosts="127.0.0.1")
    failed = run_once(tedder, clock, f"{site.url}/secret-path", "webhook")
    assert (failed.state, len(site.requests)) == ("failed", 3) and "secret-path" not in str(tedder.schedule.news())
    for _ in range(3):
        answer = tedder.ask("select * from nowhere")
    assert "failed in the same way before" in answer.notes[0]
    lines = run_once(tedder, clock, "Review your errors", "ask").output.splitlines()
    assert lines[1].startswith("- database failed 3 times: SQLite says: no such table") and lines[2].startswith(
        "  Fix: "
    )
    assert lines[3].startswith("- webhook job failed once")


@pytest.mark.sqlite
def test_a_run_that_a_killed_worker_held_is_taken_up_once(clock, opened):
    tedder = opened()
    tedder.use("database", statement="create table ticks (n)")
    tedder.schedule.add("in 1 minute", "insert into ticks values (1)", "sql")
    clock.now += 61
    tedder.schedule.news()
    assert tedder._store.jobs.claim(["scheduled"], lease=60) and not list(tedder.work())
    clock.now += 61
    assert len(list(opened().work())) == tedder.use("database", statement="select count(*) from ticks").value == 1


def test_a_run_that_is_cut_off_after_its_write_does_not_write_again(clock, opened, monkeypatch):
    def cut_off(*_):
        raise KeyboardInterrupt

    tedder = opened()
    tedder.use("database", statement="create table ticks (n)")
    tedder.schedule.add("every 5 minutes", "insert into ticks values (1)", "sql")
    clock.now += 301
    monkeypatch.setattr(tedder._store.schedules, "end", cut_off)
    with pytest.raises(KeyboardInterrupt):
        list(tedder.work())
    for ticks in (1, 2):
        assert [job.state for job in opened().work()] == ["done"]
        assert tedder.use("database", statement="select count(*) from ticks").value == ticks
        clock.now += 301


def test_the_commands(command, no_models):
    assert command("schedule", "zone", "vienna").stdout == "Europe/Vienna\n"
    (job,) = command.json("schedule", "add", "on Mondays at nine", "water the plants")[0]["schedules"]
    assert "every Friday at 17:00" in command("schedule", "change", job["id"], "--when", "Fridays at 5").stdout
    command("schedule", "add", "in 1 second", "stretch")
    time.sleep(1)
    assert "Reminder: stretch" in command("worker", "--once").stdout
    assert "Reminder: stretch" in command("ask", "put milk on my list").stderr
    assert (
        "allowed_hosts"
        in command("schedule", "add", "daily", "http://127.0.0.1:9/x", "--kind", "webhook", status=2).stderr
    )
    (todo,) = command.json("todo", "list")[0]["todos"]
    assert "(done)" in command("todo", "finish", todo["id"]).stdout
    assert command.json("tools", "calculator", "expression=12% of 80")[0]["value"] == 9.6
