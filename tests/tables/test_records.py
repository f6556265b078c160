"""Which lines of a log, a chat, JSON or a diary are records, and how often each counts."""

import json
from datetime import date, timedelta

import pytest
from tables.finder_checks import column, table_in

LOGINS = "".join(
    f"Jun  9 08:0{n}:00 gate sshd[9{n}]: {'Failed' if n % 2 else 'Accepted'} password for bob from 10.1.1.{n}\n"
    for n in range(10)
)
HAULS = [
    (["Ida", "Raj", "Kim"][n * n % 7 % 3], 5 + n * 13 % 40, ["Mill Farm", "Ash Court"][n % 5 % 2]) for n in range(40)
]
BALES = sum(bales for _, bales, _ in HAULS)


@pytest.mark.parametrize(
    "line",
    [
        "Jun  9 08:11:00 gate sshd[4]: message repeated 3 times: [ Failed password for bob from 10.1.1.9]",
        "Jun  9 08:11:00 gate last message repeated 3 times",
        "--- last message repeated 3 times ---",
    ],
)
def test_a_repeated_message_counts_each_time(line):
    table = table_in("auth.log", LOGINS + line)
    assert column(table, "message").count("Failed password for bob from 10.1.1.9") == 4
    assert (len(table), table.doubt) == (13, None)


def test_lines_are_counted_as_written_and_in_rotated_logs_too(lexical, write, folder):
    write("auth.log.1", LOGINS + "Jun  9 08:11:00 gate sshd[4]: message repeated 3 times: [ Failed password for eve]")
    write("auth.log", LOGINS.replace("Jun  9", "Jun 10"))
    lexical.add(folder)
    assert lexical.ask("How many failed passwords?").value == 13
    assert lexical.ask("How many lines report a failed password?").value == 11


@pytest.mark.parametrize("times", ["2 times", "999999999 times"])
def test_a_repetition_that_cannot_be_counted_is_a_doubt(times):
    marker = f"Jun  9 08:00:00 gate last message repeated {times}\n"
    table = table_in("auth.log", marker + LOGINS if times == "2 times" else LOGINS + marker)
    assert "repeated messages" in table.doubt and len(table) == 11


@pytest.mark.parametrize(
    ("stamp", "notices"),
    [
        ("[13.02.24, 09:{:02}:11] ", ["Club: \u200eMessages are encrypted.", "Ida: \u200eIda created this group"]),
        ("13/02/2024, 09:{:02} - ", ["Ida hat Raj hinzugefügt.", 'Raj changed the subject to "Trip: May"']),
    ],
)
def test_a_chats_notices_are_no_messages(stamp, notices):
    said = [*notices, *["Ida: see you there", "Raj: \u200eimage omitted"] * 4]
    table = table_in("chat.txt", "\n".join(stamp.format(n) + text for n, text in enumerate(said)))
    assert column(table, "sender") == ["Ida", "Raj"] * 4 and len(table.left_out) == 2


def test_comments_and_trailers_in_json():
    records = [{"ref": n, "nights": 2} for n in range(5)]
    lines = ["Export of bookings", "# by Ida", *map(json.dumps, records), "// page 2", '{"count": 5}']
    table = table_in("bookings.jsonl", "\n".join(lines))
    assert table.units.lines.tolist() == [3, 4, 5, 6, 7] and len(table.left_out) == 4
    assert table_in("bookings.json", f"// by Ida\n{json.dumps(records, indent=1)}").units.lines[0] == 3


def diary(tail="", later=""):
    entries = [f"{who} hauled {bales} bales to {place}." for who, bales, place in HAULS]
    entries += [f"Ida hauled 12 bales to Mill Farm.{tail}", *filter(None, [later])]
    days = (f"{date(2022, 4, 1) + timedelta(n)}: {entry}" for n, entry in enumerate(entries))
    return table_in("farm.txt", "\n\n".join(days))


def bales(table):
    (figures,) = (field for field in table.fields if field.kind == "number")
    return figures.row_numbers()[table.units.fit].sum() - BALES, table.doubt or figures.doubt


@pytest.mark.parametrize(
    ("tail", "later", "expected"),
    [
        ("", "Same as yesterday.", 24),
        ("", "Ditto, but 20 bales.", 32),
        ("", "Same as on 2 April.", 12 + HAULS[1][1]),
        (" Correction: it was 30.", "Same again.", 60),
        (" Actually fifteen, not 12.", "", 15),
        (" (Corrected to 14.)", "", 14),
        ("", "Correction to yesterday: it was 18 bales.", 18),
        (" Scratch that, it never happened.", "", 0),
        ("", "Yesterday's entry is withdrawn.", 0),
        ("", "Please ignore the entry for 2 April 2022.", 12 - HAULS[1][1]),
        ("", "WITHDRAWN: Raj hauled 40 bales to Ash Court.", 12),
        (" It was 25 degrees, with the same old wind.", "No hauling today.", 12),
    ],
)
def test_a_diary_is_read_as_amended(tail, later, expected):
    assert bales(diary(tail, later)) == (expected, None)


@pytest.mark.parametrize(
    ("tail", "later"),
    [
        ("", "As usual."),
        (" The haul was cancelled.", ""),
        (" Correction: a few more than that.", ""),
        (" Then it came to 13.", ""),
        ("", "Correction: the entry for 9 March should read 3."),
    ],
)
def test_an_amendment_that_is_not_clear_is_a_doubt(tail, later):
    assert bales(diary(tail, later))[1].startswith(("line 81", "line 83"))


def test_a_corrected_name():
    table = diary(" Correction: it was Ash Court.")
    assert "Ash Court" in [field.text_at(len(table) - 1) for field in table.fields]
    assert table.units.texts[-1].endswith("Mill Farm. Correction: it was Ash Court.") and table.notes
