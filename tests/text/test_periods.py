from datetime import date

import pytest

from tedder.text.periods import periods_in

TODAY = date(2025, 5, 14)  # A Wednesday.


@pytest.mark.parametrize(
    ("text", "first", "last", "is_relative"),
    [
        ("yesterday", "2025-05-13", "2025-05-13", True),
        ("the day before yesterday", "2025-05-12", "2025-05-12", True),
        ("last week", "2025-05-05", "2025-05-11", True),
        ("last month", "2025-04-01", "2025-04-30", True),
        ("last quarter", "2025-01-01", "2025-03-31", True),
        ("this year", "2025-01-01", "2025-12-31", True),
        ("the last 30 days", "2025-04-15", "2025-05-14", True),
        ("past two weeks", "2025-05-01", "2025-05-14", True),
        ("the past month", "2025-04-15", "2025-05-14", True),
        ("the next seven days", "2025-05-14", "2025-05-20", True),
        ("two months ago", "2025-03-01", "2025-03-31", True),
        ("year to date", "2025-01-01", "2025-05-14", True),
        ("mtd", "2025-05-01", "2025-05-14", True),
        ("last june", "2024-06-01", "2024-06-30", True),
        ("march last year", "2024-03-01", "2024-03-31", True),
        ("q3", "2025-07-01", "2025-09-30", True),
        ("q3 2024", "2024-07-01", "2024-09-30", False),
        ("2024 h2", "2024-07-01", "2024-12-31", False),
        ("the first half of 2023", "2023-01-01", "2023-06-30", False),
        ("the last quarter of 2023", "2023-10-01", "2023-12-31", False),
        ("the first three quarters of 2023", "2023-01-01", "2023-09-30", False),
        ("february 2024", "2024-02-01", "2024-02-29", False),
        ("gestern", "2025-05-13", "2025-05-13", True),
        ("letzten monat", "2025-04-01", "2025-04-30", True),
        ("den letzten zwei wochen", "2025-05-01", "2025-05-14", True),
        ("dritten quartal 2024", "2024-07-01", "2024-09-30", False),
        ("märz 2024", "2024-03-01", "2024-03-31", False),
    ],
)
def test_period(text, first, last, is_relative):
    words = ["sales", *text.split(), "please"]
    [period] = periods_in(words, TODAY)
    assert (period.start, period.end) == (1, len(words) - 1)
    assert (str(period.first), str(period.last), period.is_relative) == (first, last, is_relative)


@pytest.mark.parametrize(
    "text",
    ["the last order", "per month in 2024", "the last day", "the last 9999 years", "may i", "the last week of it"],
)
def test_no_period(text):
    assert periods_in(text.split(), TODAY) == []
