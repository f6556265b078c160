from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables.finder_checks import column, field, row, table_in, tables_in

from tedder.documents.document import Lines
from tedder.tables.finders import logs

START = datetime(2024, 3, 14, 9, 5, 7)
WHEN = "2024-03-14 09:05:07"
NO_YEAR = "14 Mar 09:05:07"
SAID = "Pool is empty"

LAYOUTS = [
    ("[%a %b %d %H:%M:%S %Y] [warn] ", {"level": "warn"}),
    ("[%a %b %d %H:%M:%S.%f %Y] [ssl:warn] [pid 7:tid 9] ", {"component": "ssl", "level": "warn", "pid": "7"}),
    ("%Y/%m/%d %H:%M:%S [error] 12#0: *5 ", {"level": "error", "pid": "12"}),
    ("%b %d %H:%M:%S web1 mail/smtp[88]: ", {"time": NO_YEAR, "host": "web1", "process": "mail/smtp", "pid": "88"}),
    ("<34>1 %Y-%m-%dT%H:%M:%S.003Z box shop 5 ID4 - ", {"host": "box", "process": "shop", "pid": "5"}),
    ("%Y-%m-%d %H:%M:%S,120 INFO  [main] a.b.Pool: ", {"level": "INFO", "thread": "main", "component": "a.b.Pool"}),
    ("%Y-%m-%d %H:%M:%S,120 - app.db - WARNING - ", {"level": "WARNING", "component": "app.db"}),
    ("%Y-%m-%d %H:%M:%S.120  INFO 42 --- [  main] a.Pool   : ", {"pid": "42", "thread": "main", "component": "a.Pool"}),
    ("%y%m%d %H%M%S 148 INFO fs.Node$Reader: ", {"pid": "148", "component": "fs.Node$Reader"}),
    ("%y/%m/%d %H:%M:%S INFO store.Manager: ", {"component": "store.Manager"}),
    ("%m-%d %H:%M:%S.811  170  239 W Power Unit: ", {"time": NO_YEAR, "level": "W", "component": "Power Unit"}),
    ("%Y%m%d-%H:%M:%S:7|Pump_A|3002|", {"component": "Pump_A"}),
    ("E%m%d %H:%M:%S.%f     7 pool.go:12] ", {"time": NO_YEAR, "level": "E", "component": "pool.go"}),
    ("%Y-%m-%d %H:%M:%S, Info        Up2    ", {"level": "Info", "component": "Up2"}),
    ("- %Y.%m.%d R02-M1 %Y-%m-%d-%H.%M.%S.%f R02-M1 CORE FATAL ", {"host": "R02-M1", "level": "FATAL"}),
    ("%d.%m.%Y %H:%M:%S | WARN  | billing |  | ", {"level": "WARN", "component": "billing"}),
    ("[ERROR] %m/%d/%Y %I:%M:%S %p ", {"level": "ERROR"}),
    ("I, [%Y-%m-%dT%H:%M:%S.%f #31]  INFO -- : ", {"level": "INFO", "pid": "31"}),
]


def stamped(messages, layout="%Y-%m-%d %H:%M:%S INFO ", step=timedelta(hours=2)):
    return "\n".join((START + n * step).strftime(layout) + message for n, message in enumerate(messages))


@pytest.mark.parametrize("name", ["app.log", "app.txt"])
@pytest.mark.parametrize(("layout", "expected"), LAYOUTS)
def test_columns_are_inferred(layout, expected, name):
    table = table_in(name, stamped([SAID, "Sent 3 letters", "Retrying"] * 10, layout))
    assert (table.layout, len(table), table.units.fit.all(), field(table, "time").doubt) == ("log", 30, True, None)
    assert row(table, 0).items() >= ({"time": WHEN, "message": SAID} | expected).items()


def test_access_log():
    lines = [
        '10.0.0.1 - - [14/Mar/2024:09:05:07 +0000] "GET /a?b=1 HTTP/1.1" 200 512 "-" "Chrome/120.0.0.0 (X11)"',
        '::1 - kim [14/Mar/2024:09:05:08 +0000] "POST /in HTTP/1.1" 302 - "https://a.example/" "curl/8"',
        '10.0.0.2 - - [14/Mar/2024:09:05:09 +0000] "-" 408 0 "-" "-"',
    ]
    table = table_in("access.log", "\n".join([*lines, lines[0], lines[0]]))
    assert table.units.fit.all()
    assert column(table, "ip address")[:3] == ["10.0.0.1", "::1", "10.0.0.2"]
    assert column(table, "user")[:3] == [None, "kim", None]
    assert column(table, "path")[:3] == ["/a?b=1", "/in", None]
    assert column(table, "status")[:3] == ["200", "302", "408"]
    assert column(table, "bytes")[:3] == ["512", None, "0"]
    assert column(table, "referrer")[:2] == [None, "https://a.example/"]
    assert column(table, "user agent")[1] == "curl/8"


def test_columns_that_the_log_names():
    table = table_in("u.log", "#Fields: date time s-ip c-ip sc-status\n" + f"{WHEN} 10.0.0.1 10.0.0.9 404\n" * 4)
    assert row(table, 0).items() >= {"ip address": "10.0.0.9", "status": "404"}.items()
    table = table_in("p.log", "time|level|clerk|message\n" + f"{WHEN}|INFO|kim|Till opened\n" * 12)
    assert (len(table), column(table, "clerk")[0]) == (12, "kim")


def test_traces_continue_an_entry_and_stray_lines_do_not_fit():
    trace = "Failed\nTraceback (most recent call last):\n  File 'a'\nKeyError: 1\n\nDuring handling:\nOSError: full"
    table = table_in("a.log", stamped(["Up", trace, "Up\ngarbled", "Up", "Up", "Up"]))
    assert table.units.fit.tolist() == [True, True, True, False, True, True, True]
    assert table.units.lines.tolist() == [1, 2, 9, 10, 11, 12, 13]
    assert table.units.texts[1].endswith(trace)
    assert row(table, 1).items() >= {"event": "Failed", "exception": "OSError", "message": trace}.items()


def test_slots_merge_across_templates():
    names = ["kim", "lee", "max", "noa", "kim"]
    messages = [f"Bad key for {name} from 10.0.0.{n} port {n}" for n, name in enumerate(names)]
    messages += [f"Bad key for unknown user {name} from 10.0.1.1 port 9" for name in ("guest", "t3st")]
    messages += ["Closed due to user request", "Session opened for user zed", "Denied; user=ida rhost=10.0.2.2"]
    table = table_in("a.log", stamped(messages))
    assert column(table, "user") == [*names, "guest", "t3st", None, "zed", "ida"]
    assert column(table, "port")[:6] == ["0", "1", "2", "3", "4", "9"]
    assert column(table, "ip address")[-1] == "10.0.2.2"
    assert set(column(table, "event")[:5]) == {"Bad key for * from * port *"}


def test_verbs_tell_events_apart():
    messages = [f"Failed to {verb} file" for verb in ("open", "read", "lock", "parse", "sync")]
    states = ("failed", "started", "queued", "finished")
    table = table_in("a.log", stamped(messages + [f"Job 7 {state}" for state in states]))
    assert column(table, "event") == messages + [f"Job * {state}" for state in states]


def test_durations_share_a_unit_and_waits_stay_apart():
    table = table_in(
        "a.log", stamped(["Query took 120 ms", "Sync finished in 1.5s", "Query took 7 ms", "Retry in 5 s"])
    )
    assert column(table, "duration") == ["120 ms", "1500 ms", "7 ms", None]


def test_lines_of_pairs():
    lines = [f'level=warn ts=2024-03-14T09:05:0{n}Z msg="disk is slow" city="San José" size={n}' for n in range(7, 10)]
    expected = {"time": WHEN, "level": "warn", "city": "San José", "size": "7", "message": "disk is slow"}
    assert row(table_in("a.log", "\n".join(lines)), 0).items() >= expected.items()


def test_chat():
    said = ["Ana: hello", "Bo Li: two\nlines: yes", "Ana added Kim", "Kim: at 5: ok", "Ana: bye", "Kim: bye"]
    table = table_in("chat.txt", stamped(said, "[%d/%m/%Y, %H:%M] "))
    assert column(table, "sender") == ["Ana", "Bo Li", "Kim", "Ana", "Kim"]
    assert column(table, "message")[1] == "two\nlines: yes"
    assert table.left_out == ["[14/03/2024, 13:05] Ana added Kim"]


def test_the_order_of_day_and_month():
    def times(days):
        return field(table_in("a.log", "\n".join(f"{day}:00:00 INFO Up" for day in days)), "time")

    assert "could be" in times(["01/02/2024 03", "01/03/2024 03", "01/04/2024 03"]).doubt
    assert "could be" in times(["17/06/09 01", "17/06/09 02", "17/06/09 03"]).doubt
    all_day = times([f"0{day}/03/2024 {hour}" for day in (1, 2, 3) for hour in (10, 22)])
    assert (all_day.doubt, all_day.values[-1]) == (None, "2024-03-03 22:00:00")
    assert "new one" in times(["Dec 31 22", "Dec 31 23", "Jan  1 01"]).doubt


def test_prose_with_times_is_no_log():
    story = "\n\n".join(f"We met at 10:{n:02} on 2024-03-14 10:15 and spoke of error {n}." for n in range(30))
    assert logs.find_any([Lines(story, line=1)], "story.txt")[0] == []
    diary = [Lines(stamped(["I fed the goats."] * 30, "%Y-%m-%d %H:%M "), line=1)]
    assert logs.find(diary, "diary.txt") == ([], diary)


def test_code_gives_no_tables():
    text = stamped([SAID] * 5)
    assert tables_in("a.py", text) == []


@settings(max_examples=40)
@given(
    st.sampled_from([layout for layout, expected in LAYOUTS if "time" not in expected and "%y/" not in layout]),
    st.lists(st.tuples(st.sampled_from(["kim", "lee7", "m.noa"]), st.integers(1, 10**6)), min_size=12, max_size=30),
    st.integers(1, 10**5),
)
def test_generated_values_come_back(layout, values, seconds):
    messages = [f"Upload by user {user} of size {size}" for user, size in values]
    table = table_in("a.log", stamped(messages, layout, timedelta(seconds=seconds)))
    assert list(zip(column(table, "user"), map(int, column(table, "size")), strict=True)) == values
    first = START.replace(tzinfo=UTC).timestamp()
    assert field(table, "time").row_numbers().tolist() == [first + n * seconds for n in range(len(values))]


PIECES = [
    WHEN,
    "99/99/99 99:99",
    "Feb 30 10:00:00",
    "INFO",
    "[",
    "]",
    '"',
    "'",
    "|",
    "\t",
    "a=",
    "k: ",
    "*",
    "-",
    "7",
    "²",
]
PIECES += ["GET /", "1.2.3.4", "::", "user", "5 ms", "x[1]:", "\n", "\n\n", "# ", " ", "Ann", "1700000000", "msg="]


@settings(max_examples=150)
@given(*[st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join)] * 3, st.sampled_from(["a.log", "a.md"]))
def test_any_text_gives_whole_tables(start, one, other, name):
    for table in tables_in(name, "x\n" + f"{start} {one}\n{start} {other}\n" * 4):
        assert {len(field.codes) for field in table.fields} == {len(table)} == {len(table.units.fit)}
        assert len({field.name for field in table.fields}) == len(table.fields)
