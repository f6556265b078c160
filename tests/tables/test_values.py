import datetime
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tedder.tables.field_types import field_from_codes, make_field
from tedder.tables.table import MISSING
from tedder.text.column import NO_YEAR
from tedder.text.dates import Moment, find_dates
from tedder.text.numbers import parse_number

NAN = math.nan
EPOCH = datetime.datetime(1970, 1, 1)


def column(text, name="x", **options):
    return make_field(name, text.split("|"), **options)


def moments(numbers):
    return [str(EPOCH + datetime.timedelta(seconds=number)).removesuffix(" 00:00:00") for number in numbers]


@pytest.mark.parametrize(
    ("text", "number"),
    {
        **{"$1,000": 1000, "(12)": -12, "1.234,5": 1234.5, "2.5 million": 2.5e6, "5k": 5000, "−3": -3, "12-": -12},
        **{"$(4.50)": -4.5, "-€7": -7, "1'250.5": 1250.5, "1\u202f234,56 €": 1234.56, "12,34,567": 1234567},
        **{"1.5e-3": 0.0015, "12*": 12, "12[3]": 12, "$1.2B": 1.2e9, "USD 40": 40, "3,5 Mio. €": 3.5e6, "20,-": 20},
        **dict.fromkeys(["", "2-1", "1.2.3", "10.100.200.250", "(12", "3rd", "12 Monkeys", "1e999", "inf", "1,2,3"]),
    }.items(),
)
def test_a_lone_number(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize(
    ("cells", "numbers", "unit"),
    [
        ("1,234|56|7,890", [1234, 56, 7890], ""),
        ("1.234|5.678", [1.234, 5.678], ""),
        ("1.234|12,5|1,250", [1234, 12.5, 1.25], ""),
        ("1.234|2.000.000", [1234, 2e6], ""),
        ("22.0 kg|3kg|n/a", [22, 3, NAN], "kg"),
        ("$5|USD 6|(7.00)|$ -", [5, 6, -7, NAN], "$"),
        ("12%|7.5 %|0", [12, 7.5, 0], "%"),
        ("1.2B|300M|50K", [1.2e9, 3e8, 5e4], ""),
        ("5m|12 m", [5, 12], "m"),
        ("1 crate|4 crates|9 crates", [1, 4, 9], "crates"),
        ("1|2|3|withdrew|NA|None", [1, 2, 3, NAN, NAN, NAN], ""),
        ("1999|2004", [1999, 2004], ""),
        ("0|1|1", [0, 1, 1], ""),
    ],
)
def test_number_columns(cells, numbers, unit):
    field = column(cells)
    assert (field.kind, field.unit, field.doubt) == ("number", unit, None)
    np.testing.assert_array_equal(field.row_numbers(), numbers)


def test_two_readings_of_a_number_are_both_kept():
    field = column("850|1.200|12.500")
    assert field.doubt and {field.numbers[1], field.other_numbers[1]} == {1.2, 1200}
    assert column("1.200|3.450", decimal=";").doubt
    settled = column("1.200|3.450", decimal=",")
    assert settled.numbers.tolist() == [1200, 3450] and not settled.doubt


@pytest.mark.parametrize("cells", ["$5|€5|$6", "5 kg|500 g", "12%|0.3", "512B|4.0K|1.2M"])
def test_mixed_units_are_doubted(cells):
    field = column(cells)
    assert field.doubt and len(field.values) == cells.count("|") + 1


@pytest.mark.parametrize(
    ("name", "unit"),
    {
        "Mass (kg)": "kg",
        "length_mm": "mm",
        "Price in EUR": "€",
        "temp_min": "",
        "Check in": "",
        "Age (est.)": "",
    }.items(),
)
def test_units_in_headers(name, unit):
    assert column("1|2", name).unit == unit


@pytest.mark.parametrize(
    "cells",
    [
        *("02134|90210|10001", "+4917012345678|+4915112345678", "192.168.100.200|172.116.254.100", "2-1|0-0"),
        *("1.2.3|1.10|2.0.1", "1.2.10|1.3.11", "2001-02|2002-03", "12A|14C|3B", "12 Main|4 High|9 Elm"),
        "12345678901234567890|12345678901234567891",
    ],
)
def test_codes_are_text(cells):
    field = column(cells)
    assert field.kind == "text" and field.values == cells.split("|")


def test_equal_values_are_held_once():
    assert column("22|22.0|23").codes.tolist() == [0, 0, 1]
    assert column("Zürich|ZURICH| zurich |New  York|new york").values == ["Zürich", "New  York"]
    assert column("2020-03-04|4 March 2020").codes.tolist() == [0, 0]
    field = field_from_codes("x", np.array([2, MISSING, 1]), ["unused", "-", "b"])
    assert field.values == ["b"] and field.codes.tolist() == [0, MISSING, MISSING]


def test_missing_marks_may_be_categories():
    assert column("EU|NA|APAC|n/a").values == ["EU", "NA", "APAC"]
    assert column("oak|NA|None|?|—").values == ["oak", "None"]
    assert column("+|-").values == ["+", "-"]


def test_a_text_has_the_number_it_starts_with():
    numbers = column("1st|3 (2)|T7|$500 million (est.)|1982–85|none of them").numbers
    np.testing.assert_array_equal(numbers, [1, 3, 7, 5e8, 1982, NAN])


@pytest.mark.parametrize(
    ("written", "moment"),
    {
        "2012/01/01": "2012-01-01",
        "Jan 1 2000": "2000-01-01",
        "Mon, 5 Dec 2005 04:47:44 +0100": "2005-12-05 04:47:44",
        "Sun Dec 04 04:47:44 2005": "2005-12-04 04:47:44",
        "Sun Dec  4 04:47:44 UTC 2005": "2005-12-04 04:47:44",
        "10/Oct/2000:13:55:36 -0700": "2000-10-10 13:55:36",
        "Dec 10 06:55:46": f"{NO_YEAR:04}-12-10 06:55:46",
        "2021-06-01T23:30:00+09:00": "2021-06-01 23:30:00",
        "2015-07-29 17:41:44,500": "2015-07-29 17:41:44.500000",
        "03.04.21": "2021-04-03",
        "5-Mar-98": "1998-03-05",
        "Freitag, den 5. März 2021, 9 Uhr": "2021-03-05 09:00:00",
        "**July 4th, 1776**": "1776-07-04",
        "12/31/2020 12:15 AM": "2020-12-31 00:15:00",
        "0001-01-01": "0001-01-01",
        "31 December 9999": "9999-12-31",
        "March 2022": "2022-03-01",
        "2021-03": "2021-03-01",
        "20240131": "2024-01-31",
        "45322": "2024-01-31",
        "1706659200500": "2024-01-31 00:00:00.500000",
    }.items(),
)
def test_date_spellings(written, moment):
    field = column(written, "order_date")
    assert (field.kind, field.doubt, moments(field.numbers)) == ("date", None, [moment])


def test_precision():
    precisions = [column(cells).precision for cells in ("2021-03", "Jan-21|Feb-21", "2021-03-01", "1 May 2021 9:30")]
    assert precisions == ["month", "month", "day", "second"]
    assert column("20240131").kind == "number"


def test_the_column_settles_day_and_month():
    assert moments(column("03/04/2025|25/04/2025").numbers) == ["2025-04-03", "2025-04-25"]
    assert moments(column("03/04/2025|04/25/2025").numbers) == ["2025-03-04", "2025-04-25"]
    assert moments(column("03/04/2025", "Date (dd/mm/yyyy)").numbers) == ["2025-04-03"]
    field = column("03/04/2025|05/05/2025")
    assert field.doubt and moments([field.numbers[0], field.other_numbers[0]]) == ["2025-03-04", "2025-04-03"]


@pytest.mark.parametrize(
    "cells",
    ["25/04/2025|04/25/2025|03/04/2025", "4 July|5 July 2020", "1999|4 July 2001|5 July 2001", "17/06/09|17/06/10"],
)
def test_unclear_dates_are_doubted(cells):
    assert column(cells).doubt


@pytest.mark.parametrize(
    ("text", "written", "readings"),
    [
        ("due 03/04/2025.", "03/04/2025", [Moment(2025, 4, 3), Moment(2025, 3, 4)]),
        ("in March 2022?", "March 2022", [Moment(2022, 3)]),
        ("on 4 July, 12 came", "4 July", [Moment(None, 7, 4)]),
        ("on 4 July.", "4 July", [Moment(None, 7, 4)]),
        ("the 5th of Dec. 2005 at 14:30 or so", "5th of Dec. 2005 at 14:30", [Moment(2005, 12, 5, 14, 30)]),
        ("2020-01-02 10:00 2000 units", "2020-01-02 10:00", [Moment(2020, 1, 2, 10, 0)]),
        ("top 3 March 5, 2021", "March 5, 2021", [Moment(2021, 3, 5)]),
    ],
)
def test_dates_in_text(text, written, readings):
    assert [(text[start:end], found) for start, end, found in find_dates(text)] == [(written, readings)]


@pytest.mark.parametrize(
    "text", ["in 2021", "in March", "v1.2.10", "10.11.12.13", "30 February 2021", "5 may be late", "3 markets", "2-1"]
)
def test_not_dates(text):
    assert find_dates(text) == []


@pytest.mark.parametrize(
    ("name", "cells", "seconds"),
    [
        ("x", "09:30|9:30 pm|12:05 AM", [34200, 77400, 300]),
        ("x", "1:47.066|59.5|1:17:25.6", [107.066, 59.5, 4645.6]),
        ("x", "59:31|1:02:03", [3571, 3723]),
        ("Length", "3:45|4:10", [225, 250]),
    ],
)
def test_clocks(name, cells, seconds):
    field = column(cells, name)
    assert (field.kind, field.doubt) == ("clock", None) and field.row_numbers() == pytest.approx(seconds)


def test_flags():
    field = column("Yes|no|Y|nein|TRUE|")
    assert field.kind == "flag"
    np.testing.assert_array_equal(field.row_numbers(), [1, 0, 1, 0, 1, NAN])
    assert column("yes|no|maybe").kind == column("N|S").kind == "text"


@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=8),
    st.sampled_from([",.", ".,", " ,", "'.", "\xa0,"]),
    st.sampled_from(["{}", "${}", "{} €", "CHF {}", "{} kg", "{}%"]),
    st.sampled_from(["-{}", "({})", "−{}", "{}-"]),
)
def test_any_way_of_writing_amounts_reads_back(cents, marks, frame, negative):
    cells = [frame.format(f"{abs(cent) / 100:,.2f}".translate(str.maketrans(",.", marks))) for cent in cents]
    field = make_field(
        "x", [negative.format(cell) if cent < 0 else cell for cell, cent in zip(cells, cents, strict=True)]
    )
    assert not field.doubt and field.row_numbers().tolist() == [cent / 100 for cent in cents]


@given(
    st.lists(st.dates(datetime.date(1000, 1, 1)), min_size=1, max_size=6),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%a, %d %b %Y", "%B %d, %Y", "%d-%b-%Y"]),
)
def test_dates_are_right_or_doubted_with_the_right_reading(days, pattern):
    field = make_field("x", [day.strftime(pattern) for day in days])
    readings = [field.numbers, field.other_numbers] if field.doubt else [field.numbers]
    assert [str(day) for day in days] in [moments(numbers[field.codes]) for numbers in readings]


PIECES = [*"0123456789.,:-/ ()$%eT\n*٣²", "2020", "12", "May", "pm", " million", "kg", "NA", "ſep", "\xa0", "APRİL"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text() | st.none(), max_size=5))
def test_any_cells_make_a_sound_field(cells):
    field = make_field("date", cells)
    assert len(field.codes) == len(cells) and len(field.values) == len(field.numbers)
    assert set(field.codes.tolist()) - {MISSING} == set(range(len(field.values)))
    for cell in filter(None, cells):
        assert all(mention.readings for mention in find_dates(cell))


def test_an_id_that_starts_like_a_currency_is_text():
    assert make_field("ref", ["ZAR-23414", "ZAR-10077"]).kind == "text"
    assert make_field("sum", ["ZAR 23414", "ZAR -100"]).numbers.tolist() == [23414, -100]


def test_a_full_stop_makes_no_new_value():
    assert make_field("who", ["Smith", "Smith.", "Jones"]).codes.tolist() == [0, 0, 1]


@pytest.mark.parametrize("spelling", ["%A, %B %d, %Y", "%d/%m/%Y", "%d %b %Y 14:30"])
def test_dates_of_many_years_are_each_in_their_year(spelling):
    days = [datetime.datetime(1960, 1, 1) + datetime.timedelta(number) for number in range(8000)]
    texts = [day.strftime(spelling) for day in days]
    assert (make_field("date", texts).row_numbers() // 86400).tolist() == list(range(-3653, 8000 - 3653))
    assert math.isnan(make_field("date", [*texts, "29 Feb 1999"]).numbers[-1])
