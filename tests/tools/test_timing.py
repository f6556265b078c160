import time
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tedder.core.errors import UsageError
from tedder.jobs.times.parser import read_when, split_when
from tedder.jobs.times.when import When
from tedder.jobs.times.zones import local_zone, zone_named

VIENNA = ZoneInfo("Europe/Vienna")
NOW = datetime(2027, 1, 13, 10, 20, tzinfo=VIENNA)  # A Wednesday.
CHANGES = [
    (ZoneInfo(zone), datetime.fromisoformat(moment + "Z"))
    for zone, moments in {
        "Europe/Vienna": "2027-03-28T01:00 2027-10-31T01:00",
        "Australia/Lord_Howe": "2027-04-03T15:00 2027-10-02T15:30",
        "America/Sao_Paulo": "2018-02-18T02:00 2018-11-04T03:00",
        "America/New_York": "2027-03-14T07:00 2027-11-07T06:00",
        "Asia/Kolkata": "2027-03-28T01:00",
    }.items()
    for moment in moments.split()
]


def rows(table):
    return [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]


def firings(when, moment, zone, count):
    return [moment := when.next_after(moment.astimezone(zone), zone) for _ in range(count)]


@settings(max_examples=300)
@given(st.sampled_from(CHANGES), st.sampled_from([0, 1, 2, 3, 23]), st.sampled_from([0, 15, 30]), st.integers(-99, 99))
def test_a_daily_job_fires_once_a_day_whenever_it_is_asked(change, hour, minute, offset):
    zone, moment = change
    start, asked = moment - timedelta(days=3), moment + timedelta(seconds=offset * 67)
    cron = When(cron=f"{minute} {hour} * * *")
    series = firings(cron, start, zone, 6)
    days = [each.astimezone(zone).date() for each in series]
    assert days == [days[0] + timedelta(days=step) for step in range(6)]
    for when in cron, When(at=series[0], every=86_400):
        assert firings(when, start, zone, 6) == series
        assert when.next_after(asked.astimezone(zone), zone) == min(each for each in series if each > asked)


@given(st.sampled_from(CHANGES), st.integers(-9000, 9000))
def test_short_periods_go_by_real_time(change, offset):
    zone, moment = change
    asked = moment + timedelta(seconds=offset)
    for when, minutes in (When(cron="*/15 * * * *"), 15), (When(at=moment - timedelta(days=1), every=5400), 90):
        series = firings(when, asked, zone, 12)
        assert timedelta() < series[0] - asked <= timedelta(minutes=minutes)
        assert {later - earlier for earlier, later in pairwise(series)} == {timedelta(minutes=minutes)}


@pytest.mark.parametrize(("zone", "moment"), [each for each in CHANGES if "Howe" not in each[0].key])
def test_hourly_goes_by_real_time(zone, moment):
    series = firings(When(cron="30 * * * *"), moment - timedelta(hours=3), zone, 7)
    assert {later - earlier for earlier, later in pairwise(series)} == {timedelta(hours=1)}


def test_times_that_clocks_skip_or_repeat():
    when = When(cron="30 2 * * *")
    assert when.next_after(datetime(2027, 3, 28, tzinfo=VIENNA), VIENNA) == CHANGES[0][1]
    first, second = (datetime(2027, 10, 31, 2, 10, tzinfo=VIENNA, fold=fold) for fold in (0, 1))
    assert [when.next_after(each, VIENNA).date() for each in (first, second)] == [date(2027, 10, 31), date(2027, 11, 1)]
    assert When(at=second).next_after(first, VIENNA) == second.astimezone(UTC)
    assert When(at=first).next_after(second, VIENNA) is None
    assert read_when("in 1 hour", first).at == second.astimezone(UTC)
    now = datetime(2027, 3, 27, 12, tzinfo=VIENNA)
    series = firings(read_when("every other day at 02:30", now), now, VIENNA, 2)
    assert [f"{each.astimezone(VIENNA):%d %H:%M}" for each in series] == ["28 03:00", "30 02:30"]


@pytest.mark.parametrize(
    ("text", "meaning"),
    rows("""
    on Mondays at nine | every Monday at 09:00
    every weekday at 8:30am | every weekday at 08:30
    every Mon and Thu 17:00 | every Monday and Thursday at 17:00
    weekends | every Saturday and Sunday at 09:00
    daily at 02:30 | every day at 02:30
    daily at 5 | every day at 17:00
    every morning | every day at 09:00
    every 15 minutes | every 15 minutes
    hourly | every hour
    first of every month | on the 1st of every month at 09:00
    last day of the month | on the last day of every month at 09:00
    first Monday of each month | on the first Monday of every month at 09:00
    every year on 3 May | every year on 3 May at 09:00
    every 90 minutes | every 90 minutes from Wednesday 13 January 2027 at 11:50
    every other Friday | every 2 weeks from Friday 15 January 2027 at 09:00
    every 2 weeks | every 2 weeks from Wednesday 27 January 2027 at 09:00
    @daily | every day at 00:00
    0 9 * * mon-fri | every weekday at 09:00
    */45 * * * * | cron */45 * * * *
    next week | on Monday 18 January 2027 at 09:00
    """),
)
def test_reading_and_describing(text, meaning):
    assert read_when(text, NOW).describe(VIENNA) == meaning


@pytest.mark.parametrize(
    ("text", "moment"),
    rows("""
    tomorrow | 01-14 09:00
    tomorrow at half past six in the evening | 01-14 18:30
    quarter to five | 01-13 16:45
    tonight | 01-13 20:00
    tonight at 1 | 01-14 01:00
    later today | 01-13 13:20
    this afternoon | 01-13 15:00
    noon | 01-13 12:00
    in an hour and a half | 01-13 11:50
    two days from now | 01-15 09:00
    on Wednesday | 01-20 09:00
    Friday at midnight | 01-16 00:00
    next Tuesday at 3 | 01-19 15:00
    March 3rd 2027 9.15 | 03-03 09:15
    the 15th | 01-15 09:00
    at 5 | 01-13 17:00
    at 9 | 01-13 21:00
    at 05:00 | 01-14 05:00
    2027-03-01T05:00 | 03-01 05:00
    2027-03-01 05:00:00+02:00 | 03-01 04:00
    3 March 10:00 asia/tokyo | 03-03 02:00
    3pm New York time | 01-13 21:00
    """),
)
def test_one_offs(text, moment):
    when = read_when(text, NOW)
    assert (f"{when.at.astimezone(VIENNA):%Y-%m-%d %H:%M}", when.every) == (f"2027-{moment}", None)


@pytest.mark.parametrize(
    ("text", "cause"),
    rows("""
    yesterday | in the past
    today at 08:00 | in the past
    31 February | no such date
    2027-02-30T10:00Z | no such date
    at 25:00 | no such time
    Monday 3 March | not a Monday
    every 30 seconds | once a minute
    in 101 years | 100 years
    in 999999999 days | 100 years
    03/04 | either way round
    daily except holidays | except holidays
    every 90 minutes on Mondays | does not go with
    daily at 9 UTC | zone
    * * * * * * | seconds
    61 * * * * | not valid
    0 0 30 2 * | not valid
    0 0 */20 * 1#2 | never fires
    @reboot | not a schedule
    after lunch | exact time
    """),
)
def test_refusals(text, cause):
    with pytest.raises(UsageError, match=cause):
        read_when(text, NOW)


@pytest.mark.parametrize(
    ("text", "words", "rest"),
    rows("""
    remind me on Mondays at nine to water the plants | on Mondays at nine | remind me to water the plants
    tomorrow remind me to call Bob at 3pm | tomorrow at 3pm | remind me to call Bob
    remind me about the 3pm train tomorrow. | tomorrow | remind me about the 3pm train.
    remind me tomorrow that lunch is at 1 | tomorrow | remind me that lunch is at 1
    remind me in 5 minutes to book a table at 8 | in 5 minutes | remind me to book a table at 8
    remind me daily except Sunday to run | daily except Sunday | remind me to run
    remind me Friday at 3 or 4 to call | Friday at 3 or 4 | remind me to call
    remind me on Christmas Day at 10 to call | on Christmas Day at 10 | remind me to call
    remind me on 31 February to laugh | on 31 February | remind me to laugh
    set a reminder for 6pm to say "see you tomorrow" | 6pm | set a reminder to say "see you tomorrow"
    """),
)
def test_splitting(text, words, rest):
    assert split_when(text, NOW) == (words, rest)


def test_words_that_only_look_like_times():
    texts = "table 5|at 5 Mill Lane|the May report|Friday's minutes|the weekly report|buy 2 eggs|sat|sun cream"
    for text in (texts + "|read John 3:16 again|order Sunday roast|go to the 3rd floor").split("|"):
        for whole in text, f"remind me to note {text}":
            assert split_when(whole, NOW) == ("", whole)


WORDS = """every other second on at in the of and a half past to 0 5 31 99 9:30 3pm 1st last first day days week month
year quarter minutes h May Monday weekdays weekend next this tomorrow tonight morning noon later starting between UTC
from now daily monthly hourly 2027 0000-01-01 9999-12-31T23:59 13/13 * , ſun İn ٣ twenty end before time""".split()


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join) | st.text(max_size=20))
def test_any_words_give_a_future_time_or_a_refusal(text):
    for words in text, split_when(text, NOW)[0]:
        try:
            when = read_when(words, NOW)
        except UsageError:
            continue
        assert when.next_after(NOW, VIENNA) > NOW and when.describe(VIENNA)


@pytest.mark.parametrize("piece", ["1 ", "1,", "at 5 and ", "mon ", "in 1 h ", "first, ", " ", "9", '"', "one "])
def test_splitting_is_quick(piece):
    began = time.process_time()
    split_when((piece * 4000)[:4000], NOW)
    assert time.process_time() - began < 2


def test_zones(monkeypatch):
    names = ["europe/vienna", "Vienna", " new  york", "utc"]
    assert [zone_named(name).key for name in names] == ["Europe/Vienna"] * 2 + ["America/New_York", "UTC"]
    with pytest.raises(UsageError, match="Did you mean Europe/Vienna"):
        zone_named("Viena")
    for found, key in ("Asia/Kolkata", "Asia/Kolkata"), ("No/Where", "UTC"), (None, "UTC"):
        monkeypatch.setattr("tzlocal.get_localzone_name", lambda found=found: found)
        assert local_zone().key == key
