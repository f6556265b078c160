"""Manuals, spreadsheets and logs in one collection."""

import bz2
import gzip
import lzma

import pytest

from tedder.cli.sources import _problem_lines
from tedder.core.errors import UnreadableError
from tedder.documents import read_document
from tedder.documents.limits import Limits
from tedder.knowledge.sync import Problem

PROSE = "<p>" + "The workshop keeps its lathes oiled and its benches clear of shavings. " * 12 + "</p>"
PARCELS = "parcel,zone,service,weight\n" + "".join(
    f"P{n}-{n % 4},{('all', 'east', 'west')[n % 3]},{('express', 'economy')[n % 4 == 0]},{n}\n" for n in range(1, 41)
)


def page(heading, rows, header=""):
    cells = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    header = "<tr>" + "".join(f"<th>{name}</th>" for name in header.split()) + "</tr>" if header else ""
    return f"<html><body>{PROSE}<h2>{heading}</h2><table>{header}{cells}</table></body></html>"


def depot_log():
    lines = [
        f"2024-05-{n % 3 + 1:02} 10:{n:02}:00 {('ship', 'load', 'scan')[n % 3]} crate-{n} bay{n}" for n in range(46)
    ]
    return "\n".join([*lines, *(f"2024-05-09 11:0{n}:00 startup parcels check" for n in range(4))]) + "\n"


@pytest.mark.parametrize(("module", "ending"), [(gzip, "gz"), (bz2, "bz2"), (lzma, "xz")])
def test_a_compressed_file_is_read_as_what_it_holds(module, ending):
    packed = module.compress(b"tool\tbench\nrasp\t4\nawl\t2\n")
    assert read_document(packed, f"tools.tsv.{ending}").format == "tsv"
    with pytest.raises(UnreadableError, match="corrupt"):
        read_document(packed[:-12], f"tools.tsv.{ending}")


def test_a_compressed_bomb_is_refused():
    for setting in ("max_file_mb", "max_unpacked_mb"):
        with pytest.raises(UnreadableError, match=setting):
            read_document(gzip.compress(b"a" * 3_000_000), "a.gz", Limits(**{setting: 1}))


def test_a_cause_that_many_files_share_is_said_once():
    lines = list(_problem_lines([*(Problem(f"{n}.png", "An image.") for n in range(9)), Problem("a.pdf", "Locked.")]))
    assert len(lines) == 2 and "8 more" in lines[0] and lines[1].endswith("a.pdf: Locked.")


def test_one_of_several_namesakes_is_exact_only_if_its_folder_is_named(lexical, write, folder):
    (
        write("harbour/loans.csv", "tool,days\nrasp,2\nawl,3\nrasp,1\n"),
        write("hill/loans.csv", "tool,days\nsaw,2\nawl,9\n"),
    )
    lexical.add(folder)
    answer = lexical.ask("How many loans of a rasp?")
    assert (answer.value, answer.exact) == (2, False) and "hill" in answer.doubts[0]
    assert "hill/loans.csv: 2" in lexical.ask("How many loans are there?").answer
    for question in ("How many loans in hill?", "How many rows are in hill/loans.csv?"):
        answer = lexical.ask(question)
        assert (answer.value, answer.exact) == (2, True)


def test_by_month_is_exact_unless_a_month_comes_twice(lexical, write):
    text = "date,guest\n2023-11-20,Al\n2023-11-21,Bo\n2024-02-15,Cy\n2024-03-15,Di\n"
    assert lexical.ask("How many visits by month?", write("a/visits.csv", text)).exact
    assert not lexical.ask("How many stays by month?", write("b/stays.csv", text + "2024-11-20,Ed\n")).exact


def test_small_words_and_numbers_are_not_taken_for_values(lexical, write):
    lexical.add(write("parcels.csv", PARCELS))
    total = lexical.ask("What is the total weight of all parcels?")
    assert (total.value, total.exact) == (820, True)
    assert lexical.ask("How many parcels have zone all?").value == 13
    assert lexical.ask("Which 2 parcels have the highest weight?").value == ["P40-0", "P39-3"]
    assert not lexical.ask("Where do the services come from?").exact


def test_a_whole_value_beats_a_part_of_a_name(lexical, write):
    lexical.add(write("stock.csv", "item,aisle,price\nface paint,toys,3\nroller,paint,8\nbrush,paint,4\nkite,toys,9\n"))
    assert lexical.ask("What is the average price of items in paint?").value == 6


def test_a_follow_up_replaces_a_value_of_the_same_field(lexical, write):
    chat = lexical.chat(write("parcels.csv", PARCELS))
    chat.ask("How many express parcels have zone east?")
    assert chat.ask("And economy?").understood == "How many economy parcels have zone east?"


def test_a_counted_noun_is_no_filter_on_lines_of_another_kind(lexical, write):
    answer = lexical.ask("How many parcels were loaded?", write("depot.log", depot_log()))
    assert not answer.exact or answer.value == 15


def test_tables_in_manuals_do_not_crowd_out_the_records(lexical, write, folder):
    for n in range(14):
        rows = [("east", f"parcels weight day {n}"), ("west", f"lines of the log {n}"), ("all", "most")]
        write(f"manual{n}/part{'abcdefghijklmn'[n]}.html", page("Parcels zone lines", rows, "Zone Remark"))
    write("parcels.csv", PARCELS), write("depot.log", depot_log())
    lexical.add(folder)
    assert lexical.ask("How many rows are in parcels.csv?").value == 40
    assert lexical.ask("Which day had the most lines in the log?").value == "2024-05-01"
    assert lexical.ask("How many parcels are there per zone?").resource.endswith("parcels.csv")


def test_columns_that_are_mere_layout_are_not_counted(lexical, write, folder):
    write("guide.html", page("Lathe repairs", [("Previous", "Home", "Next")], "Back Up On"))
    write("book.html", page("Contents", [("1.1", "Sharp chisels", 4), ("1.2", "Wet glue", 9), ("1.3", "Dust", 12)]))
    lexical.add(folder)
    assert all(lexical.ask(each).tool != "query" for each in ("How many lathe repairs?", "Are chisels sharp?"))


def test_an_unread_file_casts_no_doubt_on_mentions_in_another(lexical, write, folder):
    write("rota.txt", "Ines opens. Ines locks up."), write("scan.pdf", "%PDF-1.4 nothing")
    lexical.add(folder)
    assert lexical.ask("How often is Ines mentioned in rota.txt?").exact
    assert not lexical.ask("How often is Ines mentioned?").exact


def test_a_summary_finds_a_file_by_its_name_and_folder(lexical, write, folder):
    write("orchard/house-rules.txt", "Ladders go back to the barn at dusk. Pickers sign out at the gate each day.")
    write("news.txt", "The orchard house rules were changed again in the spring of this year.")
    lexical.add(folder)
    cited = lexical.ask("Summarise the orchard house rules").citations
    assert {each.source for each in cited} == {str(folder / "orchard/house-rules.txt")}


MANUAL = """\
# Kiln manual

Every load needs a Safe Firing Certificate (SFC) from the foreman. The SFC hangs by the door.

A saggar must never touch the wall. A saggar is a lidded box that shields pots from the flame.

The --slow option of kilnctl halves the rate of heating.

To vent the kiln, open the top damper and then wait for ten minutes.

## 4.12. How do I relight the burner?

There are two ways, by match or by spark. Close the valve first.

## 7. Glazes

Our glazes are mixed on Mondays, and the glazes are kept in the cellar.
"""


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What does SFC stand for?", "Safe Firing Certificate"),
        ("What does SFC mean?", "Safe Firing Certificate"),
        ("What is a saggar?", "A saggar is a lidded box that shields pots from the flame."),
        ("How do I vent the kiln?", "To vent the kiln, open the top damper and then wait for ten minutes."),
        ("How do I relight the burner?", "There are two ways, by match or by spark."),
        ("What does the --turbo option of kilnctl do?", None),
        ("How many glazes are there?", None),
    ],
)
def test_questions_to_a_manual(tedder, write, question, value):
    assert tedder.ask(question, write("kiln.md", MANUAL)).value == value


def test_no_table_is_counted_for_a_question_that_names_nothing_in_any(lexical, write, folder):
    write("parcels.csv", PARCELS), write("vans.csv", "van,depot\nV1,Leeds\nV2,York\n")
    lexical.add(folder)
    assert lexical.ask("How many otters are in the northern sector?").status == "not_found"


def test_a_dotted_number_picks_one_row(tedder, write):
    rows = (
        "3.12 beta,Alder,2012-03-05\n12.03 beta,Birch,2019-12-03\n12.10 beta,Cedar,2020-03-12\n4.1,Damson,2003-12-01\n"
    )
    answer = tedder.ask("What is the nickname of firmware 12.03?", write("firmware.csv", "build,nickname,out\n" + rows))
    assert answer.value == "Birch"
