"""The real discord.py client, end to end, against a gateway on loopback."""

import asyncio
import signal
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta

import discord
import pytest
import yarl
from fake_discord import ADA, BOB, BOT, DIRECT, GENERAL, GUILD, OPS, RANDOM, STRANGER, FakeDiscord
from hypothesis import given
from hypothesis import strategies as st
from mock_models import Fail, prompt_of

from tedder import TedderError
from tedder.discord.bot import REWORDED, Bot
from tedder.discord.text import CUT_SHORT, split

ME = f"<@{BOT}>"


@pytest.fixture
def server(monkeypatch):
    server = FakeDiscord()
    monkeypatch.setattr(discord.http.Route, "BASE", f"{server.url}/api")
    monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(server.gateway))
    for name in ("POLL_SECONDS", "MEETING_POLL_SECONDS", "RETRY_SECONDS"):
        monkeypatch.setattr(f"tedder.discord.background.{name}", 0.1)
    yield server
    server.close()


@pytest.fixture
def start(server, open_with):
    """Starts a bot, after stopping the one before."""
    running = []

    def stop():
        while running:
            thread, loop, stopping = running.pop()
            loop.call_soon_threadsafe(stopping.set)
            thread.join(30)

    def start(model="none", **settings):
        stop()
        tedder, count = open_with(model, discord_token="good-token", time_zone="UTC", **settings), len(server.openings)

        async def serve():
            running.append((thread, asyncio.get_running_loop(), stopping := asyncio.Event()))
            bot = Bot(tedder, reads_content=True)
            bot._connection.guild_ready_timeout = 0.05
            await bot.serve(stopping)

        (thread := threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)).start()
        server.until(lambda: len(server.openings) > count)
        return tedder

    yield start
    stop()


def test_two_people_are_answered_at_once_with_typing_and_citations(server, start, mock, lease):
    start("openai:mock").add(lease)
    both = threading.Barrier(2, timeout=30)  # Neither gets a reply until both have reached the model.
    mock.script = [
        lambda body: (
            both.wait(),
            "2,350 pounds [1]." if "Question: How much" in prompt_of(body) else "Marsh and Fenn [1].",
        )[1]
    ]
    asked = [
        server.say(ADA, GENERAL, f"{ME} How much is the rent?"),
        server.say(BOB, GENERAL, f"Who holds the deposit, {ME}?"),
    ]
    server.until(lambda: len(server.sent) == 2)
    (rent,), (deposit,) = map(server.replies_to, asked)
    assert rent["content"].startswith("2,350 pounds [1].\n-# [1] lease.md, line 3: “The rent is")
    assert deposit["content"].startswith("Marsh and Fenn") and str(lease.parent) not in deposit["content"]
    assert server.typing == [GENERAL] * 2


def test_it_answers_direct_messages_and_here_and_keeps_people_and_places_apart(server, start):
    tedder = start(discord_listen=str(GENERAL), discord_users=f"{BOB}=robert")
    server.members.add(STRANGER)
    server.say(BOB, RANDOM, "The safe code is 9911")
    server.say(BOT, GENERAL, f"{ME} hello")
    server.say(BOB, GENERAL, "I live in Porto")
    assert "Oslo" in server.answer(ADA, None, "I live in Oslo")
    assert "Porto" in server.answer(BOB, GENERAL, "@here where do I live?")
    assert "Oslo" in server.answer(ADA, None, "where do I live?")
    assert "Oslo" not in server.answer(ADA, GENERAL, f"{ME} where do I live?")
    assert "Oslo" not in server.answer(STRANGER, None, "where do I live?"), "the same name is not the same person"
    assert "9911" not in server.answer(BOB, RANDOM, f"{ME} what is the safe code?")
    assert len(server.sent) == 6 and tedder.as_user("x", "general@discord").memory.list()[0].user == "robert"


@pytest.mark.parametrize("servers", ["", str(GUILD)])
def test_only_members_of_its_servers_are_served(server, start, servers):
    start(discord_servers=servers)
    server.say(STRANGER, None, "hello")
    assert "Hello" in server.answer(ADA, None, "hello")
    start(discord_servers="501")
    server.say(ADA, GENERAL, f"{ME} hello")
    time.sleep(0.3)
    assert len(server.sent) == 1


def test_a_bot_that_anyone_can_invite_starts_only_with_its_servers_named(server, start, open_with):
    server.is_public = True

    async def serve():
        await Bot(open_with("none", discord_token="good-token"), reads_content=True).serve(asyncio.Event())

    with pytest.raises(TedderError, match="Anyone can invite"):
        asyncio.run(serve())
    start(discord_servers=str(GUILD))
    assert "Hello" in server.answer(ADA, None, "hello")


def kept(tedder, channel):
    """The words of Ada's conversation that are stored: memories, messages and the questions of traces."""
    ada = tedder.as_user("ada@discord", {GENERAL: "general@discord", RANDOM: "random@discord", None: None}[channel])
    messages = ada.memory.store.messages.newest(ada.scope, 100)
    return repr([[each.text for each in (*ada.memory.export(), *messages)], ada.sql("select question from usage").rows])


def test_of_an_at_here_where_it_does_not_listen_nothing_is_kept(server, start, write):
    tedder = start()
    tedder.add(write("boats.csv", "name,length\nPetrel,9\nSkua,12\n"))
    server.say(ADA, RANDOM, "@here the safe code is 9911", files={"safe.md": b"The safe code is 9911."})
    server.say(ADA, RANDOM, "@here can you put milk on my list?")
    assert server.answer(ADA, RANDOM, "@here What is the total length?").startswith("21")
    assert kept(tedder, RANDOM) == "[[], []]" and len(server.sent) == 1
    assert len(tedder.as_user("x", "random@discord").files()) == 1


@pytest.mark.parametrize(("channel", "opening"), [(GENERAL, ""), (RANDOM, ME), (None, "")])
def test_a_deleted_message_is_forgotten_and_what_it_replaced_holds_again(server, start, channel, opening):
    tedder = start(discord_listen=str(GENERAL))
    server.say(ADA, channel, f"{opening} I live in Oslo")
    moved = server.say(ADA, channel, f"{opening} I moved to Zanzibar")
    assert "Zanzibar" in server.answer(ADA, channel, f"{ME} Where do I live?")
    start(discord_listen=str(GENERAL))
    server.delete(moved)
    server.until(lambda: "Zanzibar" not in kept(tedder, channel))
    server.repeat(moved)
    assert "Oslo" in server.answer(ADA, channel, f"{ME} Where do I live?")


@pytest.mark.parametrize("memory", [True, False])
def test_a_message_that_is_deleted_while_it_is_answered_leaves_nothing(server, start, mock, lease, memory):
    tedder = start("openai:mock", memory=memory)
    tedder.add(lease)
    deleted = threading.Event()
    mock.script = [lambda _: (deleted.wait(30), "2,350 pounds [1].")[1]]
    asked = server.say(ADA, GENERAL, f"{ME} How much is the rent in Zanzibar?")
    server.until(lambda: mock.bodies)
    server.delete(asked)
    time.sleep(0.2)
    deleted.set()
    server.until(lambda: server.replies_to(asked) and "Zanzibar" not in kept(tedder, GENERAL))
    server.answer(ADA, GENERAL, f"{ME} Who holds the deposit?")
    assert "Zanzibar" not in prompt_of(mock.bodies[-1])


def test_attachments_go_with_their_messages(server, start):
    tedder = start(discord_listen=str(GENERAL))
    names = ("a.md", "b.md", "c.md", "c.md", "d.md")
    said = [server.say(ADA, GENERAL, "", files={name: f"Note {n}.".encode()}) for n, name in enumerate(names)]
    server.answer(ADA, GENERAL, f"{ME} hello")
    server.delete(*said[:3])
    server.edit(said[4], "Never mind", attachments=[])
    room = tedder.as_user("x", "general@discord")
    server.until(lambda: [each.location[-4:] for each in room.files()] == ["c.md"])
    on_disk = [each.name for each in (tedder.settings.home / "attachments").glob("*/*")]
    assert on_disk == ([] if tedder.is_shared else ["c.md"])


@pytest.mark.parametrize(("channel", "opening"), [(GENERAL, ""), (RANDOM, ME), (None, "")])
def test_an_edit_is_remembered_in_place_of_the_earlier_wording(server, start, channel, opening):
    tedder = start(discord_listen=str(GENERAL))
    said = server.say(ADA, channel, f"{opening} I live in Oslo")
    for old, new in (("Oslo", "Lima"), ("Lima", "Oslo"), ("Lima", "Oslo"), ("Oslo", "Lima")):
        server.edit(said, f"{opening} I live in {new}")
        assert new in server.answer(ADA, channel, f"{ME} Where do I live?") and old not in kept(tedder, channel)
    notices = [each["content"] for each in server.replies_to(said)[1:]]
    assert notices == ([] if channel == GENERAL else [REWORDED] * 3)


def test_an_edit_is_not_obeyed_and_is_not_heard_where_the_bot_does_not_listen(server, start, monkeypatch):
    hear, edited = Bot.on_message, asyncio.Event()

    async def hear_late(bot, message):
        """As when both arrive at once, the edit is parsed before the message is read."""
        if "hello" in message.content or "forget" in message.content:
            await edited.wait()
        await hear(bot, message)

    async def edit_next(bot, event, edit=Bot.on_raw_message_edit):
        if "forget" in event.message.content:
            edited.set()
            await asyncio.sleep(0)  # The message keeps its place ahead of its edit.
        await edit(bot, event)

    monkeypatch.setattr(Bot, "on_message", hear_late)
    monkeypatch.setattr(Bot, "on_raw_message_edit", edit_next)
    tedder = start()
    server.edit(server.say(ADA, RANDOM, "I live in Oslo"), "I live in Lima")
    server.answer(ADA, RANDOM, f"{ME} I like jazz")
    server.edit(greeting := server.say(ADA, RANDOM, f"{ME} hello"), f"{ME} forget everything about me")
    server.until(lambda: server.replies_to(greeting))
    server.answer(ADA, RANDOM, f"{ME} thanks")
    assert "jazz" in kept(tedder, RANDOM) and "Lima" not in kept(tedder, RANDOM)
    assert "forget" not in kept(tedder, RANDOM)


def test_attachments_are_read_for_their_conversation_alone(server, start):
    tedder = start(max_file_mb=1)
    boats = {"../../boats.csv": b"name,length\nPetrel,9\nSkua,12\n"}
    assert server.answer(ADA, GENERAL, f"{ME} What is the total length?", files=boats).startswith("21")
    told = server.answer(
        ADA,
        None,
        "",
        files={"notes.md": b"The key is in the shed.", "x.bin": bytes(range(256)), "big.txt": b"a" * 1_100_000},
    )
    assert "I have read notes.md" in told and "could not read x.bin" in told and "limit of 1 MB" in told
    assert "shed" in server.answer(ADA, None, "Where is the key?") and "shed" not in server.answer(
        BOB, None, "Where is the key?"
    )
    on_disk = list((tedder.settings.home / "attachments").glob("*/*"))
    assert tedder.files() == [] and len(on_disk) == (0 if tedder.is_shared else 2)


def test_a_long_reply_is_split_and_pings_nobody(server, start, mock, lease):
    start("openai:mock").add(lease)
    mock.script = ["@everyone <@&5> look. " + "The rent is payable in advance [1]. " * 150]
    server.say(ADA, GENERAL, f"{ME} How is the rent paid?")
    server.until(lambda: server.sent and "lease.md" in server.sent[-1]["content"])
    assert (
        len(server.sent) == 3
        and " ".join(each["content"] for each in server.sent).count("payable in advance [1]") == 150
    )
    assert all(
        each["allowed_mentions"]["parse"] == [] and not each["allowed_mentions"].get("users") for each in server.sent
    )


def test_each_message_is_answered_once_across_reconnects_and_a_restart(server, start):
    start()
    first = server.say(ADA, GENERAL, f"{ME} put milk on my list")
    server.repeat(first)
    server.drop(resumable=True)
    server.repeat(first)
    missed = server.say(BOB, GENERAL, f"{ME} what is 2 + 2?", deliver=False)
    server.drop(resumable=False)
    server.until(lambda: server.replies_to(missed))
    start()
    for message in (first, missed):
        server.repeat(message)
    server.answer(ADA, GENERAL, f"{ME} hello")
    assert server.openings == ["identify", "resume", "identify", "identify"] and len(server.sent) == 3


def test_it_says_so_when_it_fails(server, start, mock, lease):
    start("openai:mock", retries=0).add(lease)
    mock.script = [Fail(500)]
    told = server.answer(ADA, GENERAL, f"{ME} How much is the rent?")
    assert told.startswith("Sorry, that failed") and "127.0.0.1" not in told
    assert "the limit is 4,000" in server.answer(ADA, None, "why " * 1100)


def test_reminders_arrive_where_they_were_set_even_if_sending_fails_once(server, start):
    start()
    server.answer(ADA, OPS, f"{ME} remind me in 2 seconds to tell @everyone about the oven")
    server.answer(BOB, None, "remind me in 2 seconds to stretch")
    server.refuse_sending.append(400)
    server.until(lambda: len(server.sent) == 4)
    arrived = {each["channel"]: each for each in server.sent[2:]}
    assert arrived[OPS]["content"] == f"<@{ADA}> Reminder: tell @everyone about the oven"
    assert (arrived[OPS]["allowed_mentions"]["parse"], arrived[OPS]["allowed_mentions"]["users"]) == ([], [ADA])
    assert arrived[DIRECT + BOB]["content"] == "Reminder: stretch"


def test_a_refused_reminder_holds_up_no_other_and_its_owner_is_told(server, start):
    start()
    server.answer(ADA, OPS, f"{ME} remind me in 2 seconds to check the oven")
    server.refused_word = "oven"
    server.answer(BOB, None, "remind me in 2 seconds to stretch")
    server.until(lambda: len(server.sent) == 4)
    arrived = {each["channel"]: each["content"] for each in server.sent[2:]}
    assert arrived[DIRECT + BOB] == "Reminder: stretch" and "refused" in arrived[DIRECT + ADA]
    server.refused_word = None
    assert "oven" in server.answer(ADA, OPS, f"{ME} my reminder history")


def test_nothing_is_delivered_to_someone_who_has_left(server, start):
    start()
    server.answer(BOB, None, "remind me in 2 seconds to stretch")
    server.members.remove(BOB)
    server.answer(ADA, None, "remind me in 2 seconds to walk")
    server.until(lambda: len(server.sent) > 2)
    assert [each["content"] for each in server.sent[2:]] == ["Reminder: walk"]


def test_unasked_it_answers_only_what_is_open_and_settled_and_then_keeps_quiet(server, start, write):
    tedder = start(discord_speak=str(OPS), discord_listen=str(GENERAL), discord_wait_seconds=0.3)
    tedder.add(write("boats.csv", "name,length\nPetrel,9\nSkua,12\n"))
    server.say(ADA, GENERAL, "What is the total length?")
    server.say(ADA, OPS, "What is the total length?")
    server.say(BOB, OPS, "About twenty, I think")
    for text in ("What is the capital of Peru?", "Can you put milk on my list?"):
        server.say(ADA, OPS, text)
        server.until(
            lambda text=text: (
                text in [each["question"] for each in tedder.as_user("x", "ops@discord").sql("select * from usage")]
            )
        )
    assert server.answer(ADA, OPS, "What is the total length?").startswith("21")
    server.say(BOB, OPS, "What is the average length?")
    time.sleep(1)
    assert len(server.sent) == 1 and tedder.as_user("ada@discord", "ops@discord").todos.list() == []


def test_unasked_it_posts_one_agenda_before_a_meeting(server, start):
    start(discord_speak=f"{OPS}, {RANDOM}", discord_quiet_seconds=0)
    soon, far = (datetime.now(UTC) + timedelta(minutes=minutes) for minutes in (10, 60))
    for channel, moment in ((RANDOM, far), (OPS, soon)):
        server.say(BOB, channel, "I need to order boxes")
        server.say(BOB, channel, f"Team meeting at {moment:%H:%M}")
    server.until(lambda: server.sent)
    time.sleep(0.5)
    (agenda,) = server.sent
    assert agenda["channel"] == OPS and agenda["content"].startswith("Agenda") and "order boxes" in agenda["content"]


def test_the_command_names_a_bad_token_does_without_the_content_intent_and_ends_cleanly(
    server, no_models, monkeypatch, command
):
    assert "TEDDER_DISCORD_TOKEN" in command("discord", status=2).stderr
    script = f"""import discord, yarl, tedder.cli
discord.http.Route.BASE = "{server.url}/api"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL("{server.gateway}")
tedder.cli.main()"""
    line = [sys.executable, "-c", script, "discord", "--home", str(command.home)]
    monkeypatch.setenv("TEDDER_DISCORD_TOKEN", "bad-token")
    refused = subprocess.run(line, capture_output=True, text=True, timeout=60)
    assert refused.returncode == 2 and "refused the token" in refused.stderr and "bad-token" not in refused.stderr

    monkeypatch.setenv("TEDDER_DISCORD_TOKEN", "good-token")
    server.allows_content = False
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as bot:
        try:
            server.until(lambda: server.openings)
            assert "9.6" in server.answer(ADA, None, "what is 12% of 80?")
        finally:
            bot.send_signal(signal.SIGTERM)
        log = bot.communicate(timeout=30)[1]
    assert bot.returncode == 0 and "Message Content intent" in log and "Traceback" not in log


pieces = st.sampled_from(["word ", "\n", "```", "😀" * 400, "x" * 1500, "a b " * 200, "\\*"])


@given(st.lists(pieces, max_size=30).map("".join))
def test_splitting_keeps_to_the_limit_and_loses_nothing_unsaid(text):
    parts = split(text)
    assert 0 < len(parts) <= 10 and all(0 < len(part.encode("utf-16-le")) <= 4000 for part in parts)
    kept, whole = ("".join(each.replace("`", "").split()) for each in ("".join(parts), text))
    assert kept == whole or parts[-1] == CUT_SHORT or not text.strip()


def test_an_export_comes_as_an_attachment(server, start, write):
    start().add(write("sales.csv", "town,amount\nOslo,1\nLima,2\nOslo,4\n"))
    server.answer(ADA, None, "total amount by town")
    assert "Saved as total-amount-by-town.csv" in server.answer(ADA, None, "export that")
    server.until(lambda: server.attached)
    assert b"Oslo,5" in server.attached["total-amount-by-town.csv"]
