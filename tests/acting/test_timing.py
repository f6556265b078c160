"""Reading times, and stepping through them over clock changes."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tedder.core.errors import UsageError
from tedder.jobs.timing.reading import read_when, split_when
from tedder.jobs.timing.when import When
from tedder.jobs.timing.zones import zone_named

VIENNA = ZoneInfo("Europe/Vienna")
NOW = datetime(2026, 3, 25, 14, 10, tzinfo=VIENNA)  # A Wednesday, four days before the clocks go forward.


@pytest.mark.parametrize(
    ("text", "cron"),
    [
        ("on Mondays at nine", "0 9 * * 1"),
        ("every weekday at 8:30am", "30 8 * * 1,2,3,4,5"),
        ("every Mon and Thu 17:00", "0 17 * * 1,4"),
        ("daily at 02:30", "30 2 * * *"),
        ("every night at 11", "0 23 * * *"),
        ("every 15 minutes", "*/15 * * * *"),
        ("last day of the month", "0 9 L * *"),
        ("first Monday of each month", "0 9 * * 1#1"),
        ("every year on 3 May", "0 9 3 5 *"),
        ("@daily", "0 0 * * *"),
    ],
)
def test_repeats(text, cron):
    assert read_when(text, NOW) == When(cron)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("tomorrow at half past six in the evening", "03-26 18:30"),
        ("quarter to five", "03-25 16:45"),
        ("at 9", "03-25 21:00"),
        ("at 05:00", "03-26 05:00"),
        ("in an hour and a half", "03-25 15:40"),
        ("in 7 days", "04-01 14:10"),
        ("in 168 hours and 1 minute", "04-01 15:11"),
        ("next Tuesday at 3", "03-31 15:00"),
        ("the 15th", "04-15 09:00"),
        ("later today", "03-25 17:10"),
        ("2026-04-01T10:00Z", "04-01 12:00"),
    ],
)
def test_one_offs(text, moment):
    assert f"{read_when(text, NOW).at.astimezone(VIENNA):%m-%d %H:%M}" == moment


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("today at 9am", "has passed"),
        ("every weekday except holidays", "except holidays"),
        ("on 03/04", "two different days"),
        ("31 February", "no such time"),
        ("every 10 seconds", "once a minute"),
        ("* * * * * *", "five fields"),
        ("61 * * * *", "not valid cron"),
        ("in 500 years", "100 years"),
        ("Monday 27 March 2026", "is a Friday"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(UsageError, match=cause):
        read_when(text, NOW)


@pytest.mark.parametrize(
    ("text", "when", "rest"),
    [
        ("tomorrow remind me to call Bob at 3pm", "tomorrow at 3pm", "remind me to call Bob"),
        ("remind me tomorrow about the party on Friday", "tomorrow", "remind me about the party on Friday"),
        ("at 30 2 * * * run the sync", "30 2 * * *", "run the sync"),
        *(
            (each, "", each)
            for each in (
                "meet at 5 Mill Lane",
                "type Friday's minutes",
                "send the weekly report",
                "look at one of them",
                "he sat down",
            )
        ),
    ],
)
def test_the_time_is_found_in_a_sentence(text, when, rest):
    assert split_when(text, NOW) == (when, rest)


words = "every other on at in the next this 0 1 2 12 30 31 99 2.5 1st 9:30 pm half past a"
words += " and of day days minutes month year May Monday weekdays tomorrow night last *"


@given(st.lists(st.sampled_from(words.split()), max_size=7).map(" ".join) | st.text(max_size=20))
def test_any_text_is_a_time_to_come_or_is_refused(text):
    for each in (text, split_when(text, NOW)[0]):
        try:
            when = read_when(each, NOW)
        except UsageError:
            continue
        assert when.next_after(NOW, VIENNA).timestamp() > NOW.timestamp() and when.describe(VIENNA)


changes = [("Europe/Vienna", "2026-03-29"), ("Europe/Vienna", "2026-10-25"), ("Australia/Lord_Howe", "2026-04-05")]
changes += [("America/Sao_Paulo", "2018-11-04"), ("America/New_York", "2026-11-01")]


@given(
    st.sampled_from(changes),
    st.sampled_from([0, 1, 2, 3, 12]),
    st.sampled_from([0, 30, 45]),
    st.booleans(),
    st.integers(0, 5000),
)
def test_a_daily_job_comes_once_a_day_from_whatever_moment_it_is_asked(change, hour, minute, by_cron, asked):
    zone, day = ZoneInfo(change[0]), datetime.fromisoformat(change[1])
    start = (day - timedelta(2)).replace(hour=hour, minute=minute, tzinfo=zone)
    when = When(f"{minute} {hour} * * *") if by_cron else When(at=start, every=86_400)
    times = [start]
    for _ in range(5):
        times.append(when.next_after(times[-1], zone))
    assert [(each.date() - start.date()).days for each in times] == list(range(6))
    moment = start.astimezone(UTC) + timedelta(minutes=asked)
    assert when.next_after(moment, zone).timestamp() == min(
        each.timestamp() for each in times if each.timestamp() > moment.timestamp()
    )


def test_zones_by_name():
    assert [zone_named(each).key for each in ("europe/vienna", "new york", "UTC")] == [
        "Europe/Vienna",
        "America/New_York",
        "UTC",
    ]
    for name, advice in (
        ("Viena", "Did you mean Europe/Vienna"),
        ("../../etc/passwd", "Name one"),
        ("GMT+1", "Name one"),
    ):
        with pytest.raises(UsageError, match=advice):
            zone_named(name)
