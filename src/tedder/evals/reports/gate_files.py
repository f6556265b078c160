"""A gate's verdict for a CI system: JUnit XML and Markdown."""

from xml.etree import ElementTree

from tedder.core.regex import regex
from tedder.evals.breakdown import why
from tedder.evals.gate import Flip, Gate
from tedder.evals.run import Run

FLIPS_LISTED = 50
LONGEST_REASON = 700
_NOT_XML = regex("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_HEADINGS = {"pass": "Passed", "regression": "Regression", "inconclusive": "Inconclusive"}


def as_junit(gate: Gate, run: Run) -> str:
    """It fails exactly when the gate does. A failing case that is not held against the run is skipped."""
    suite = ElementTree.Element("testsuite", name=_xml(run.suite), timestamp=run.time[:19])
    bad = {"regression": "failure", "inconclusive": "error"}.get(gate.verdict)
    _test(suite, run.suite, "gate", 0, bad, gate.reason)
    worse = {flip.case for flip in gate.worse}
    for case in run.cases:
        results = run.by_case[case.id]
        wrongs = (each for each in results if each.status != "passed")
        wrong = min(wrongs, key=lambda each: (each.status == "error") == (bad == "failure"), default=None)
        is_to_blame = case.id in worse if bad == "failure" else any(each.status == "error" for each in results)
        kind = None if wrong is None else bad if bad and is_to_blame else "skipped"
        seconds = sum(each.response.seconds for each in results if each.response)
        _test(suite, run.suite, f"{case.id}: {case.question[:200]}", seconds, kind, why(wrong, case) if wrong else "")
    suite.set("tests", str(len(suite)))
    for count, kind in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"testcase/{kind}"))))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _test(suite: ElementTree.Element, group: str, name: str, seconds: float, kind: str | None, message: str) -> None:
    test = ElementTree.SubElement(suite, "testcase", classname=_xml(group), name=_xml(name), time=f"{seconds:.3f}")
    if kind:
        ElementTree.SubElement(test, kind, message=_xml(message)).text = _xml(message)


def _xml(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def as_markdown(gate: Gate, run: Run) -> str:
    heading = "Improved" if gate.improved else _HEADINGS[gate.verdict]
    lines = [f"## {heading}: {_code(run.suite)} on {_code(run.target)}", "", gate.reason, ""]
    if gate.interval and gate.change is not None:
        change = f"{100 * gate.change:+.1f} ({100 * gate.interval[0]:+.1f} to {100 * gate.interval[1]:+.1f})"
        lines += ["| Baseline | Now | Change in points, 95% | Cases | Errors |", "|---|---|---|---|---|"]
        lines += [
            f"| {gate.baseline_score:.1%} | {gate.score:.1%} | {change} | {gate.compared:,} | {gate.errors:,} |",
            "",
        ]
    if gate.retrieval:
        lines += ["| Retrieval | Baseline | Now | Cases |", "|---|---|---|---|"]
        lines += [*(f"| {it.label} | {it.before:.2f} | {it.now:.2f} | {it.cases:,} |" for it in gate.retrieval), ""]
    for title, flips in (("Worse", gate.worse), ("Retrieved worse", gate.retrieved_worse), ("Better", gate.better)):
        if flips:
            lines += [f"### {title}: {len(flips):,}", "", "| Question | Change | Why | Answers |", "|---|---|---|---|"]
            lines += [*map(_flip, flips[:FLIPS_LISTED]), ""]
            if len(flips) > FLIPS_LISTED:
                lines += [f"And {len(flips) - FLIPS_LISTED:,} more.", ""]
    return "\n".join([*lines, *(f"- {note}" for note in gate.notes)]).rstrip() + "\n"


def _flip(flip: Flip) -> str:
    passes = f"{flip.before} → {flip.now}" + (", **always fails**" if flip.always_fails else "")
    sides = (("Before", flip.answer_before), ("Now", flip.answer))
    answers = " ".join(f"{name}: {_code(answer)}" for name, answer in sides if answer)
    return f"| {_code(flip.question)} | {passes} | {_code(flip.why, LONGEST_REASON)} | {answers} |"


def _code(text: str, most: int = 160) -> str:
    """In a code span, nothing is a link, an image or a mention."""
    line = _xml(" ".join(text.split()))[:most].replace("`", "'").replace("|", "¦")
    return f"`{line}`" if line else ""
