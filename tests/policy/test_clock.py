from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.policy.clock import Breaks, Span, advance, give_back, running_time
from games.policy.vacation import ALLOWANCE_SECONDS, Ledger, OverAllowance

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
HOUR = 3600


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


# Both changes of summer time, in zones that change at 02:00, at midnight and by half an hour.
CHANGES = [
    ("Europe/Amsterdam", utc("2027-03-28")), ("Europe/Amsterdam", utc("2027-10-31")),
    ("America/Santiago", utc("2027-04-04")), ("America/Santiago", utc("2027-09-05")),
    ("Australia/Lord_Howe", utc("2027-04-03")), ("Australia/Lord_Howe", utc("2027-10-02")),
]  # fmt: skip
QUARTER = timedelta(minutes=15)
quarters = st.integers(0, 4 * 72)


@st.composite
def situations(draw):
    zone, day = draw(st.sampled_from(CHANGES))
    start = day - draw(st.integers(0, 4 * 48)) * QUARTER
    begin = datetime.combine(day, time()) + draw(st.integers(0, 95)) * QUARTER
    end = begin + draw(st.integers(1, 48)) * QUARTER
    away = start + (draw(quarters) - 40) * QUARTER
    vacation = draw(st.sampled_from([None, Span(away, away + draw(quarters) * QUARTER)]))
    return start, Breaks(zone, (begin.time(), end.time()), vacation)


@seeded
@given(situations(), st.integers(0, 5 * 86400), st.integers(0, 86400))
def test_a_clock_runs_for_just_its_time_however_that_is_split(situation, first, second):
    start, breaks = situation
    middle = advance(start, first, breaks)
    assert running_time(start, middle, breaks) == first
    assert advance(middle, second, breaks) == advance(start, first + second, breaks)
    assert Breaks.from_json(breaks.to_json()) == breaks


@seeded
@given(situations())
def test_a_clock_stops_when_the_wall_clock_is_quiet_and_at_most_a_change_longer(situation):
    start, breaks = situation
    begin, end = breaks.quiet
    extra = 0
    for moment in (start + n * QUARTER for n in range(4 * 72)):
        local = moment.astimezone(ZoneInfo(breaks.time_zone)).time()
        quiet = begin <= local < end if begin < end else not end <= local < begin
        away = breaks.vacation and breaks.vacation.start <= moment < breaks.vacation.end
        ran = running_time(moment, moment + QUARTER, breaks)
        if quiet or away:
            assert ran == 0
        else:
            extra += 900 - ran
    assert extra <= 2 * HOUR


@pytest.mark.parametrize(
    ("start", "due"),
    [
        ("2027-01-09T21:00", "2027-01-10T08:00"),  # nine quiet hours
        ("2027-03-27T21:00", "2027-03-28T07:00"),  # eight
        ("2027-10-30T20:00", "2027-10-31T08:00"),  # ten
    ],
)
def test_two_hours_from_22_in_amsterdam_end_at_9_on_any_night(start, due):
    assert advance(utc(start), 2 * HOUR, Breaks("Europe/Amsterdam", (time(23), time(8)))) == utc(
        due
    )


@seeded
@given(situations(), st.lists(st.tuples(quarters, quarters), max_size=4))
def test_outages_are_given_back_once_however_they_overlap(situation, gaps):
    start, breaks = situation
    outages = [Span(start + (a - 20) * QUARTER, start + (a - 20 + b) * QUARTER) for a, b in gaps]
    since, due = give_back(start, advance(start, 24 * HOUR, breaks), outages, breaks)
    assert give_back(since, due, outages, breaks) == (since, due)
    slots = (start + n * QUARTER for n in range((due - start) // QUARTER))
    up = [slot for slot in slots if not any(o.start <= slot < o.end for o in outages)]
    assert sum(running_time(slot, slot + QUARTER, breaks) for slot in up) == 24 * HOUR


@seeded
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 45)), max_size=25))
def test_no_order_of_vacations_gives_more_than_the_allowance(steps):
    now, ledger, away = utc("2027-10-15"), Ledger(), set()
    for wait, length in steps:
        now += timedelta(days=wait)
        try:
            ledger = ledger.away_until(now + timedelta(days=length), now)
        except OverAllowance:
            assert length
            continue
        away = {day for day in away if day < now} | {now + timedelta(n) for n in range(length)}
        for year in (2027, 2028, 2029):
            taken = sum(day.year == year for day in away) * 86400
            assert 0 <= ledger.seconds_left(year) == ALLOWANCE_SECONDS - taken
