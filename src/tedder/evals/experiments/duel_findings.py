"""What a duel shows: overall, by rival and by document."""

from collections import Counter
from fractions import Fraction

from tedder.evals.experiments.duel import by_checks
from tedder.evals.experiments.experiment import Chart, Findings, Row, grouped
from tedder.evals.reports.charts import stacked_bars
from tedder.evals.run import Run, names_of
from tedder.evals.statistics import chance_of_drop, difference_interval

OUTCOMES = {
    "a_wins": "only A right",
    "both_right": "both right",
    "both_wrong": "both wrong",
    "errors": "error",
    "b_wins": "only B right",
}
SIGNIFICANT = 0.05
DOCUMENTS_DRAWN = 30


def duel_findings(runs: list[Run]) -> Findings:
    (own, *rivals), (a, *others) = names_of(runs), runs
    raw = [row for name, b in zip(rivals, others, strict=True) for row in _rows(a, b, name)]
    by_rival, by_document = _tallies(raw, "rival"), _tallies(raw, "document")
    favoured = Counter(row["favoured"] for row in raw)
    judged = sum(row["outcome"] != "errors" or bool(row["favoured"]) for row in raw)
    lean = max(("first", "second"), key=favoured.__getitem__)
    is_biased = (
        2 * favoured[lean] > judged or _two_sided([1] * favoured["first"] + [-1] * favoured["second"]) <= SIGNIFICANT
    )
    remarks = [f"A is {own}.", *(_verdict(own, row) for row in by_rival), *a.details["experiment"].get("remarks", [])]
    if is_biased:
        remarks.append(
            f"The judge is biased: it chose the {lean} answer in both orders for {favoured[lean]:,} of {judged:,} "
            "pairs. That wins nothing."
        )
    figures = _tally(raw) | {"a": own, "judge_biased": is_biased, "by_rival": by_rival, "by_document": by_document}
    charts = [_chart(own, name, rows) for name, rows in (("rival", by_rival), ("document", by_document)) if rows]
    return Findings(figures, {"By rival": by_rival, "By document": by_document}, raw, charts, remarks)


def _chart(own: str, name: str, rows: list[Row]) -> Chart:
    bars = {row[name]: [row[each] for each in OUTCOMES] for row in rows[:DOCUMENTS_DRAWN]}
    return Chart(name, stacked_bars(f"A, {own}, against B, by {name}", bars, list(OUTCOMES.values())))


def _rows(a: Run, b: Run, rival: str) -> list[Row]:
    rulings, rows = b.details.get("rulings", {}), []
    for case in a.cases:
        ours, theirs = a.by_case[case.id][0], b.by_case[case.id][0]
        ruling = rulings.get(case.id) or by_checks(ours, theirs)
        about = {"rival": rival, "document": case.facts["pile"], "case": case.id, "question": case.question}
        answers = {side: each.response.answer if each.response else None for side, each in (("a", ours), ("b", theirs))}
        rows.append(
            about
            | {"expected": case.good_answers[0]}
            | answers
            | {name: ruling.get(name) for name in ("outcome", "detail", "favoured", "why")}
        )
    return rows


def _tallies(raw: list[Row], name: str) -> list[Row]:
    return [key | _tally(own) for key, own in grouped(raw, name)]


def _tally(rows: list[Row]) -> Row:
    """``lead`` is A's share of right answers less B's. A question that several rivals got is one cluster."""
    outcomes, details = Counter(row["outcome"] for row in rows), Counter(row["detail"] for row in rows)
    leads = [
        (row["case"], (row["outcome"] == "a_wins") - (row["outcome"] == "b_wins"))
        for row in rows
        if row["outcome"] != "errors"
    ]
    sums: Counter[str] = Counter()
    for case, lead in leads:
        sums[case] += lead
    return {
        "questions": len(rows),
        **{name: outcomes[name] for name in ("a_wins", "b_wins", "both_right", "both_wrong", "errors")},
        "a_more_detail": details["a"],
        "b_more_detail": details["b"],
        "lead": round(sums.total() / len(leads), 4) if leads else None,
        "interval": list(difference_interval(*zip(*leads, strict=True))) if leads else None,
        "p_value": _two_sided(list(sums.values())),
    }


def _two_sided(leads: list[int]) -> float:
    return min(1.0, 2 * min(chance_of_drop([Fraction(sign * lead) for lead in leads]) for sign in (1, -1)))


def _verdict(own: str, row: Row) -> str:
    wins = f"{row['a_wins']:,} wins to {row['b_wins']:,}, p = {row['p_value']:.2g}"
    if row["p_value"] > SIGNIFICANT:
        return f"Against {row['rival']}, chance could explain the difference ({wins})."
    return f"{own} is {'better' if row['lead'] > 0 else 'worse'} than {row['rival']} ({wins})."
