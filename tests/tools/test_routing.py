import time
from datetime import UTC, datetime

import pytest

from tedder.tools.router.rules import route

NOW = datetime(2026, 3, 4, 10, tzinfo=UTC)


def todo(action, **arguments):
    return "todo", {"action": action, **arguments}


def schedule(action, **arguments):
    return "schedule", {"action": action, **arguments}


REQUESTS = {
    "i want gym on my to do list": todo("add", text="gym"),
    "i gotta clean the oven put it on my to do list": todo("add", text="clean the oven"),
    "add write the shopping list to my to do list": todo("add", text="write the shopping list"),
    "Put oat milk on my list, please": todo("add", text="oat milk"),
    "I need to phone the bank later": todo("add", text="phone the bank"),
    "put something on my to-do list": todo("add"),
    "is descaling on my list?": todo("list", text="descaling"),
    "what's left on my plate": todo("list"),
    "what's the next thing I need to do": todo("list"),
    "mark item 3 as done": todo("finish", text="3"),
    "cross flour off": todo("finish", text="flour"),
    "could u take stamps off my todo list": todo("remove", text="stamps"),
    "rename task 4 to call the vet": todo("change", text="4", new_text="call the vet"),
    "take everything off my list": todo("clear"),
    "remnd me to buy eggs": schedule("create", kind="remind", text="buy eggs"),
    "remind me to print my list": schedule("create", kind="remind", text="print my list"),
    "don't let me forget the passports": schedule("create", kind="remind", text="the passports"),
    "set a timer for 5 minutes": schedule("create", kind="remind", text="timer", when="in 5 minutes"),
    "what did I ask you to remind me of": schedule("list"),
    "stop reminding me about the gym": schedule("delete", text="the gym"),
    "delete all my reminders": schedule("delete", text="all"),
    "did my jobs run last night?": schedule("history"),
    "what is 12% of 80?": ("calculator", {"expression": "what is 12% of 80?"}),
    "read https://example.com/a.": ("read_page", {"url": "https://example.com/a"}),
    "what does https://example.com say about cats": (
        "read_page",
        {"url": "https://example.com", "question": "what does the page say about cats"},
    ),
    "show source 12": ("fetch", {"source": "12"}),
    "open lease.pdf": ("fetch", {"source": "lease.pdf"}),
    "draft an agenda for tomorrow's meeting": ("briefing", {"kind": "agenda"}),
    "what did I miss?": ("briefing", {"kind": "briefing"}),
    "what keeps failing?": ("review", {}),
    "select a, b from t where a > 1": ("database", {"statement": "select a, b from t where a > 1"}),
}
TIMED = {
    "remind me on Mondays at nine to call Bo": ("Mondays", schedule("create", kind="remind", text="call Bo")),
    "add pay rent to my list by Friday": ("Friday", todo("add", text="pay rent")),
    "move the dentist reminder to 4pm": ("4pm", schedule("change", text="dentist")),
    "every Monday at 9 tell me how many orders are open": (
        "Monday",
        schedule("create", kind="ask", text="how many orders are open"),
    ),
    "every Friday review your errors": ("Friday", schedule("create", kind="ask", text="review your errors")),
    "post an agenda every Tuesday at 8:45": ("8:45", schedule("create", kind="ask", text="post an agenda")),
    "sync my files every night": ("night", schedule("create", kind="sync")),
    "every night run delete from tmp": ("night", schedule("create", kind="sql", text="delete from tmp")),
    "call https://example.com/h every hour": ("hour", schedule("create", kind="webhook", text="https://example.com/h")),
}
QUESTIONS = (
    "what's on the packing list?|list the suppliers|what do I have to do to claim expenses?|9/11|2024-03-05|"
    "when is the payment reminder sent?|what is the cleaning schedule?|what is 401k?|tell me who works every Monday|"
    "what was revenue in 2022 minus 2021?|what is on the agenda of the March board meeting|remind me who leads sales|"
    "select the best supplier from the list|what does lease.pdf say about pets|remember that I live in Leeds|"
    "forget where I live|what do you remember about me|don't clear my list|how do I clear my list?|hello|"
    "what do I need to do that?|add me to the mailing list|can I turn off the alarm?|reset the fire alarm|"
    "whats on my shopping list|put the dentist on my calendar tomorrow|what changed between v2 and v3|"
    "what work is planned for March|percent change in sales, first half of 2021 against 2020"
).split("|")


@pytest.mark.parametrize("text", REQUESTS)
def test_a_request_gives_the_tool_and_its_arguments(text):
    found = route(text, NOW)
    assert (found.tool, found.arguments) == REQUESTS[text]
    assert found.is_sure


@pytest.mark.parametrize("text", TIMED)
def test_the_time_is_parted_from_the_text(text):
    found = route(text, NOW)
    when, expected = TIMED[text]
    assert when.lower() in found.arguments.pop("due" if found.tool == "todo" else "when").lower()
    assert (found.tool, found.arguments) == expected


@pytest.mark.parametrize("text", QUESTIONS)
def test_other_messages_are_for_no_tool(text):
    assert route(text, NOW) is None


def test_a_compound_message_is_not_sure():
    assert not route("add flour to my list and tell me who sells it", NOW).is_sure


@pytest.mark.parametrize(
    "text",
    [
        "all the things I have to do",
        "everything on my todo list",
        "I would never erase all the things I have to do",
        "I did not want you to clear my list",
        "should I delete all my reminders?",
        "did you remove milk from my list",
        "check everything on my list",
        "delete the jobs",
        "clear my schedule",
        "my wife said to cancel the reminder",
    ],
)
def test_nothing_is_destroyed_without_an_order(text):
    found = route(text, NOW)
    assert not found or found.arguments["action"] not in ("clear", "remove", "delete", "finish")


@pytest.mark.parametrize("text", ["clear the garage from my list", "delete everything about tax from my todo list"])
def test_only_the_whole_list_is_cleared(text):
    assert route(text, NOW).arguments["action"] == "remove"


@pytest.mark.parametrize("text", ["my sister reminded me about the party", "most recent addition to the list?"])
def test_nothing_is_added_without_an_order(text):
    found = route(text, NOW)
    assert not found or found.arguments["action"] == "list"


@pytest.mark.parametrize("piece", ["add to my list ", "remind me ", "select a, ", "select (", "1 + ", " ", "please "])
@pytest.mark.parametrize("length", [490, 200_000])
def test_long_messages_are_quick(piece, length):
    started = time.process_time()
    route(piece * (length // len(piece)), NOW)
    assert time.process_time() - started < 1


@pytest.mark.parametrize(
    "text",
    [
        "I want my plugin to be woken once a minute. Which event should it use?",
        "I want four copies of the job running. What do I set?",
        "We need the backup to run every night at 2. How is that configured?",
    ],
)
def test_what_is_told_before_a_question_is_no_order(text):
    assert route(text, NOW) is None
