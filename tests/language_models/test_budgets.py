"""No order of events, thread or process gets past a limit."""

import asyncio
import json
import random
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mock_models import Fail, Say, call, tools_of

from tedder import TedderError
from tedder.core.errors import OverBudgetError
from tedder.core.limits import Amount, Limits, dollars
from tedder.core.settings import Settings
from tedder.models.budget import Budget
from tedder.models.prices import Price, given_price, listed
from tedder.store import ledger as ledger_module
from tedder.store.ledger import Account, Claim, Settlement, today
from tedder.store.store import Store

QUESTION = "How much is the rent?"
GOOD = "It is **2,350 pounds** [1]."

AMOUNTS = st.builds(
    Amount, st.integers(0, 60), st.integers(0, 40), st.just(1), st.integers(0, 99), st.integers(1, 900), st.just(0)
)
LIMITS = st.builds(
    Limits,
    st.none() | st.integers(0, 400),
    st.none() | st.integers(0, 8),
    st.none() | st.integers(0, 400).map(lambda nano: nano / 1e9),
    st.none() | st.integers(0, 3000).map(lambda milli: milli / 1000),
)
CALLS = st.lists(st.tuples(st.sampled_from("ab"), AMOUNTS, st.floats(0, 1)), min_size=1, max_size=12)


def _part(worst, share):
    return Amount(*(int(each * share) for each in worst))._replace(calls=1)


def _sum(amounts):
    return Amount(*map(sum, zip(Amount(), *amounts, strict=True)))


@settings(max_examples=60)
@given(LIMITS, LIMITS, CALLS, st.data())
def test_no_interleaving_of_processes_overspends(daily, total, calls, data):
    """Each step, one of two connections reserves and settles any calls. Some are never settled, as after a kill."""
    with tempfile.TemporaryDirectory() as home:
        stores = [Store(Path(home)), Store(Path(home))]
        waiting, held, spent = list(calls), [], []
        while waiting:
            starting = [waiting.pop() for _ in range(data.draw(st.integers(1, min(3, len(waiting)))))]
            ending = [each for each in held if data.draw(st.booleans())]
            claims = [Claim(Account(today(), user, "m", "ask"), worst, daily, total) for user, worst, _ in starting]
            settled = [Settlement(claim, _part(claim.worst, share)) for claim, share in ending]
            entries = data.draw(st.permutations([*claims, *settled]))
            refusals = dict(
                zip(map(id, entries), data.draw(st.sampled_from(stores)).ledger.apply(entries), strict=True)
            )
            held = [each for each in held if each not in ending]
            held += [(claim, s[2]) for claim, s in zip(claims, starting, strict=True) if not refusals[id(claim)]]
            spent += [(claim.account.user_name, actual) for claim, actual in settled]
            exposed = spent + [(claim.account.user_name, claim.worst) for claim, _ in held]
            assert not total.broken_by(_sum(amount for _, amount in exposed))
            for user in "ab":
                assert not daily.broken_by(_sum(amount for whose, amount in exposed if whose == user))
            for claim in (claim for claim in claims if refusals[id(claim)]):
                own = _sum(amount for whose, amount in exposed if whose == claim.account.user_name)
                everyones = _sum(amount for _, amount in exposed)
                assert daily.broken_by(own.plus(claim.worst)) or total.broken_by(everyones.plus(claim.worst))
        assert stores[0].ledger.spent() == _sum(amount for _, amount in spent)
        for store in stores:
            store.database.close()


@settings(max_examples=40)
@given(LIMITS, LIMITS, CALLS, st.integers(0, 999).map(random.Random))
def test_no_interleaving_of_tasks_overspends_an_answer_or_a_run(run_limits, own_limits, calls, chance):
    run_limits, own_limits = (Limits(each.tokens, each.calls, each.cost) for each in (run_limits, own_limits))

    async def one(budget, worst, share):
        await asyncio.sleep(chance.random() / 500)
        async with budget.hold("m", worst) as hold:
            await asyncio.sleep(chance.random() / 500)
            hold.actual = _part(worst, share)

    async def everything():
        tasks = [asyncio.create_task(one(answers[user], worst, share)) for user, worst, share in calls]
        await asyncio.sleep(chance.random() / 200)
        tasks[0].cancel()
        return await asyncio.gather(*tasks, return_exceptions=True)

    with tempfile.TemporaryDirectory() as home:
        store = Store(Path(home))
        run = Budget(store.ledger, Settings(), "a", "run", run_limits)
        answers = {user: Budget(store.ledger, Settings(), user, "ask", own_limits).under(run) for user in "ab"}
        ends = asyncio.run(everything())
        assert all(isinstance(end, OverBudgetError | asyncio.CancelledError | None) for end in ends)
        assert not run_limits.broken_by(run.spent)
        assert not any(own_limits.broken_by(answer.spent) for answer in answers.values())
        assert run.spent == _sum(answer.spent for answer in answers.values())
        assert run.spent[:4] == store.ledger.spent()[:4]
        assert all(is_settled for *_, is_settled in store.ledger.accounts(None, today()))
        store.database.close()


def _at_its_worst(body):
    return Say(" word" * body["max_tokens"], delay=0.2)


def test_twenty_questions_at_once_with_money_for_three(open_with, mock, lease):
    mock.script = [_at_its_worst]
    tedder = open_with(price="0/1000", max_output_tokens=64, total_cost=3.5 * 0.064)
    tedder.add(lease)
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda n: tedder.as_user(f"user{n}").ask(QUESTION), range(20)))
    assert sorted(answer.status for answer in answers) == ["answered"] * 3 + ["over_budget"] * 17
    assert len(mock.bodies) == 3 and tedder.usage(everyone=True).cost == pytest.approx(3 * 0.064)


def test_processes_share_one_budget(command, no_models, mock, lease, monkeypatch):
    mock.script = [_at_its_worst]
    given = {"model": "openai:mock", "base_url": mock.url, "price": "0/1000", "max_output_tokens": "64"}
    for name, value in (given | {"daily_cost": "0.15"}).items():
        monkeypatch.setenv(f"TEDDER_{name.upper()}", value)
    command("add", lease)
    processes = [command.start("ask", QUESTION, "--json") for _ in range(5)]
    statuses = sorted((json.loads(each.communicate()[0])["status"], each.returncode) for each in processes)
    assert statuses == [("answered", 0)] * 2 + [("over_budget", 3)] * 3
    assert len(mock.bodies) == 2
    (limit,) = command.json("usage")[0]["limits"]
    assert limit == {"setting": "daily_cost", "limit": 0.15, "used": 0.128, "is_spent": True}
    assert "daily_cost: $0.13 used of $0.15" in command("usage").stdout


def test_a_call_waits_for_a_reservation_that_turns_out_small(open_with, mock, lease):
    mock.script = [Say(GOOD, delay=0.05)]
    tedder = open_with(price="0/1000", max_output_tokens=64, total_cost=0.1)
    tedder.add(lease)
    with ThreadPoolExecutor(4) as pool:
        assert {answer.status for answer in pool.map(tedder.ask, [QUESTION] * 4)} == {"answered"}


def test_a_killed_call_counts_in_full_and_nobody_waits_for_it(open_with, mock, lease, monkeypatch):
    tedder = open_with(total_tokens=50_000)
    monkeypatch.setattr(ledger_module, "GRACE_SECONDS", -1)
    dead = Claim(Account(today(), "ada", "openai:mock", "ask"), Amount(49_900, 0, 1, 0, 1), Limits(), Limits())
    tedder._store.ledger.apply([dead])
    answer = tedder.ask(QUESTION, lease)
    assert (answer.status, mock.bodies, tedder.usage().rows[0].unsettled_calls) == ("over_budget", [], 1)
    assert "Raise total_tokens" in answer.notes[0]


def test_a_day_is_each_users_own_and_ends(open_with, mock, lease, monkeypatch):
    ada = open_with(daily_calls=1)
    ada.add(lease)
    askers = [ada, ada.as_user("ada", "general"), ada.as_user("bo")]
    assert [each.ask(QUESTION).status for each in askers] == ["answered", "over_budget", "answered"]
    assert ([row.user for row in ada.usage().rows], ada.usage(everyone=True).calls) == (["ada"], 2)
    for module in ("tedder.store.ledger", "tedder.models.budget"):
        monkeypatch.setattr(f"{module}.today", lambda: "2999-01-01")
    assert ada.ask(QUESTION).status == "answered"


@pytest.mark.parametrize("limit", [{"max_calls": 0}, {"max_tokens": 300}, {"max_cost": 0.0001}, {"max_seconds": 0}])
def test_a_spent_budget_gives_the_local_answer_marked(limit, open_with, mock, lease):
    answer = open_with(price="1/1").ask(QUESTION, lease, **limit)
    assert (answer.status, mock.bodies) == ("over_budget", [])
    assert answer.answer.startswith("Over budget") and "2,350 pounds" in answer.citations[0].quote
    assert f"Raise --{next(iter(limit)).replace('_', '-')}" in answer.notes[0]


@pytest.mark.parametrize("tokens", [2000, 5000, 12_000, 20_000, 40_000])
def test_a_small_budget_shrinks_the_prompt_and_holds_at_the_worst(tokens, open_with, mock, write, filler):
    def greedy(body):
        read = len(json.dumps(body, ensure_ascii=False).encode())
        searching = [("search", {"query": f"sailor {len(mock.bodies)}", "count": 40})] * bool(tools_of(body))
        return Say("word " * (body["max_tokens"] - 10), searching, read=read)

    mock.script = [greedy]
    answer = open_with().ask("What did the sailor do?", write("a.txt", "\n\n".join(filler(90_000))), max_tokens=tokens)
    assert (
        mock.bodies and sum(map(sum, mock.billed)) == answer.usage.input_tokens + answer.usage.output_tokens <= tokens
    )


@pytest.mark.parametrize("setting", ["max_seconds", "daily_seconds", "total_seconds"])
def test_time_ends_a_call_that_is_under_way(setting, open_with, mock, lease):
    mock.script = [Say(GOOD, delay=5)]
    tedder = open_with(**{setting: 1})
    answer = tedder.ask(QUESTION, lease)
    assert (answer.status, len(mock.bodies)) == ("over_budget", 1)
    assert "1 second " in answer.notes[0] and tedder.usage().rows[0].seconds <= 1
    assert "openai:mock was still at work" in answer.notes[0]


def test_retries_count_against_the_limit(open_with, mock, lease):
    mock.script = [Fail(500)]
    assert open_with().ask(QUESTION, lease, max_calls=2).status == "over_budget" and len(mock.bodies) == 2
    mock.script = [Fail(429, headers={"Retry-After": "100"})]
    answer = open_with().ask(QUESTION, lease, max_seconds=50)
    assert answer.status == "over_budget" and "failed (HTTP 429)" in answer.notes[0]


@pytest.mark.parametrize(
    ("model", "usage"),
    [
        ("openai:gpt-6.2-sol", {"prompt_tokens_details": {"cache_write_tokens": 600, "cached_tokens": 100}}),
        ("responses:gpt-6.2-sol", {"input_tokens_details": {"cache_write_tokens": 600, "cached_tokens": 100}}),
        (
            "anthropic:claude-sonnet-5-6",
            {"input_tokens": 300, "cache_creation_input_tokens": 600, "cache_read_input_tokens": 100},
        ),
    ],
)
def test_cache_writes_are_paid_for(model, usage, open_with, mock, lease):
    import genai_prices

    mock.script = [Say("So [1].", read=1000, usage=usage)]
    theirs = genai_prices.Usage(input_tokens=1000, output_tokens=2, cache_write_tokens=600, cache_read_tokens=100)
    tedder = open_with(model)
    tedder.ask(QUESTION, lease)
    assert tedder.usage().cost == pytest.approx(float(genai_prices.calc_price(theirs, model.split(":")[1]).total_price))


@pytest.mark.parametrize("cost", [0.01, 0.03, 0.1])
def test_a_limit_holds_for_a_model_that_caches_all_and_thinks_to_the_end(cost, open_with, mock, write, filler):
    def greedy(body):
        read = len(json.dumps(body).encode())
        return Say(read=read, thought=10**6, usage={"input_tokens_details": {"cache_write_tokens": read}})

    mock.script, tedder = [greedy], open_with("responses:gpt-6.2-sol")
    tedder.ask("What did the sailor do?", write("a.txt", "\n\n".join(filler(40_000))), max_cost=cost)
    assert cost / 2 < tedder.usage().cost <= cost


def test_thought_that_only_the_total_counts_is_paid_for_and_then_reserved(open_with, mock, lease):
    mock.script = [Say(GOOD, read=900, usage={"total_tokens": 5900})]
    tedder = open_with(price="0/1")
    assert tedder.ask(QUESTION, lease, max_cost=0.01).usage.cost == pytest.approx(0.005)
    assert tedder.ask(QUESTION, lease, max_cost=0.01).status == "over_budget"
    assert open_with("openai:grok-4.7", price="0/1").ask(QUESTION, lease, max_cost=0.01).status == "over_budget"
    assert len(mock.bodies) == 1


def test_a_querys_result_is_the_best_answer_so_far(open_with, mock, lease):
    mock.script = [call("sql", statement="select 2350 * 12"), call("sql", statement="select 2350 * 12.0")]
    answer = open_with().ask("What is the rent for a year?", lease, max_calls=2)
    assert (answer.status, answer.value, answer.usage.calls) == ("over_budget", 28200, 2)


@pytest.mark.parametrize("cap", ["max_cost", "daily_cost", "total_cost"])
def test_an_unpriced_model_is_refused_under_a_cap_on_money(cap, open_with, mock, lease):
    with pytest.raises(TedderError, match=r"no known price.*TEDDER_PRICE=mock="):
        open_with("ollama:mock", **{cap: 100}).ask(QUESTION, lease)
    assert not mock.bodies
    assert open_with("ollama:mock", price="mock=0/0", **{cap: 0}).ask(QUESTION, lease).usage.cost == 0
    assert len(mock.bodies) == 1


@pytest.mark.parametrize("price", ["2,50/10,00", "m=0,15/0,60", "1,5/3"])
def test_a_decimal_comma_is_refused_and_never_makes_a_model_cheaper(price):
    with pytest.raises(TedderError, match=r"such as 0\.15/0\.60"):
        given_price(price, "m", None)


def test_prices():
    assert given_price("1/2, a:b=$3/4", "a:b", None).nanodollars(10, 1) == 34_000
    assert given_price("1/2, b=3/4", "c", None).nanodollars(10, 1) == 12_000
    assert given_price("1/2", "an embedder") is None
    with pytest.raises(TedderError, match=r"such as 0\.15/0\.60"):
        given_price("cheap", None)
    tiered = Price(((-1, 1.0), (100, 2.0)), ((-1, 0.0),), ((-1, 0.5),))
    assert [tiered.nanodollars(100, 0), tiered.nanodollars(101, 0), tiered.nanodollars(10, 0, 4)] == [1e5, 202e3, 8e3]
    assert list(map(dollars, [0, 0.00001234, 0.05, 0.0999, 1234.5])) == [
        "$0.00",
        "$0.000012",
        "$0.05",
        "$0.10",
        "$1,234.50",
    ]


@pytest.mark.parametrize(("provider", "name"), [("openai", "gpt-4o-mini"), ("anthropic", "claude-sonnet-4-5")])
@pytest.mark.parametrize("tokens", [1000, 300_000])
def test_list_prices_agree_with_their_library(provider, name, tokens):
    import genai_prices

    usage = genai_prices.Usage(input_tokens=tokens, output_tokens=77, cache_read_tokens=500)
    theirs = genai_prices.calc_price(usage, name, provider_id=provider).total_price
    assert listed(provider, name, "http://localhost/v1")[0].nanodollars(tokens, 77, 500) / 1e9 == pytest.approx(
        float(theirs)
    )
