"""A trace as people read it. Any step is shown by the shape of its details."""

import json
from typing import TYPE_CHECKING, Any

from tedder.cli.output import place, say, say_indented, short
from tedder.core.places import where_in
from tedder.core.trace_summary import summary_of

if TYPE_CHECKING:
    from tedder.core.trace import Step, Trace

ROWS_SHOWN = 6
EXCERPT = 96
_NOT_SHOWN = ("name", "start", "seconds", "generations", "places", "answers", "blocks", "recalled", "earlier")
_IN_SUMMARY = ("answer", "notes", "doubts", "error", "rows_read", "rows_total", "rows_matched")


def say_trace(trace: "Trace", everything: bool) -> None:
    say(trace.question, bold=True)
    say(f"Trace {trace.id}, {trace.time[:19].replace('T', ' ')} UTC, {trace.seconds:.2f} s\n", dim=True)
    _say_summary(trace)
    for step in trace.steps:
        details = {name: value for name, value in step.items() if name not in _NOT_SHOWN}
        if step["name"] == "outcome":
            details = {name: value for name, value in details.items() if name not in _IN_SUMMARY}
        plain = [f"{name}: {value}" for name, value in details.items() if not isinstance(value, list | dict)]
        say(f"{step['seconds'] * 1000:6.0f} ms  {step['name']}", bold=True)
        if plain:
            say_indented((", " if sum(map(len, plain)) < EXCERPT else "\n").join(plain), 11)
        for name, value in details.items():
            if isinstance(value, dict):
                say_indented(f"{name}:", 11)
                for key, part in value.items():
                    for each in part if isinstance(part, list) else [part]:
                        say_indented(f"{key}: {_inline(each, bare=True)}", 13)
            elif isinstance(value, list) and value and not any(isinstance(row, dict) for row in value):
                _say_list(name, [short(_inline(row)) for row in value], everything)
            elif isinstance(value, list):
                _say_rows(value, everything)
        _say_recalled(step, everything)
        _say_more(step, trace, everything)


def _say_summary(trace: "Trace") -> None:
    summary = summary_of(trace)
    is_well = summary.status in ("answered", "searched") and not summary.is_doubted
    say(summary.label, bold=True, fg="green" if is_well else "red" if summary.status == "failed" else "yellow")
    for text in filter(None, [summary.answer, *summary.errors, *summary.why]):
        say_indented(text, 2)
    say("")


def _say_recalled(step: "Step", everything: bool) -> None:
    """The blocks of a context, each with its entries; or the memories of any other step."""
    for block in step.get("blocks", [{}]):
        items = [each for each in step.get("recalled", ()) if each.get("block") == block.get("block")]
        if "text" in block:
            say_indented(f"{block['block']} ({block['tokens']} tokens): {block['text'] or 'none'}", 11)
        elif block and (items or block["left_out"] or everything):
            more = f", {block['left_out']} left out" if block["left_out"] else ""
            say_indented(f"{block['block']} ({block['tokens']} tokens, share {block['share']}%{more})", 11)
        for each in items if everything else items[:ROWS_SHOWN]:
            text = (
                each["text"] if everything else each["text"][:EXCERPT] + ("..." if len(each["text"]) > EXCERPT else "")
            )
            say(" " * 13 + f"{each['id']}  {text}")
            if "scores" in each:
                say(" " * 15 + "  ".join(f"{name} {value:.2f}" for name, value in each["scores"].items()), dim=True)


def _say_more(step: "Step", trace: "Trace", everything: bool) -> None:
    if step["name"] in ("query", "mentions", "scan"):
        say(" " * 11 + f"All that matched: tedder rows {trace.id}", dim=True)
    if "request" in step and not everything:
        say(" " * 11 + f"What was sent: tedder trace {trace.id} --all", dim=True)
    elif "request" in step:
        body = dict(trace.requests[step["request"] - 1])
        system = [{"role": "system", "content": body.pop("system")}] if "system" in body else []
        messages = [*system, *body.pop("messages", []), *_as_messages(body.pop("input", []))]
        body |= {"tools": [tool.get("function", tool)["name"] for tool in body["tools"]]} if "tools" in body else {}
        say_indented(f"sent: {json.dumps(body, ensure_ascii=False)}", 11)
        for message in messages:
            say(" " * 11 + f"{message['role']}:", fg="cyan")
            content = message["content"]
            for block in [*(content if isinstance(content, list) else [content]), *message.get("tool_calls", [])]:
                text = block if isinstance(block, str) else block.get("text") or block.get("content")
                say_indented(json.dumps(block, ensure_ascii=False) if text is None else text, 13)


def _as_messages(items: list[Any]) -> list[Any]:
    """The input of OpenAI's responses, where calls and thoughts have no role, or the texts given to an embedder."""
    items = [{"role": "text", "content": each} if isinstance(each, str) else each for each in items]
    return [each if "role" in each else {"role": each["type"], "content": [each.get("output", each)]} for each in items]


def _inline(value: Any, bare: bool = False) -> str:
    if isinstance(value, dict):
        if len(value) == 1:
            return _inline(next(iter(value.values())), bare)
        text = ", ".join(f"{key} = {_inline(part)}" for key, part in value.items())
        return text if bare else f"({text})"
    return ", ".join(map(_inline, value)) if isinstance(value, list) else str(value)


def _say_list(name: str, texts: list[str], everything: bool) -> None:
    if len(texts) == 1 or sum(map(len, texts)) < EXCERPT // 2:
        say_indented(f"{name}: {', '.join(texts)}", 11)
        return
    shown = texts if everything else texts[:ROWS_SHOWN]
    say_indented(f"{name}:", 11)
    say_indented("\n".join(shown), 13)
    if len(shown) < len(texts):
        say_indented(f"and {len(texts) - len(shown)} more; --all lists them", 13)


def _say_rows(rows: list[Any], everything: bool) -> None:
    hidden = 0
    for n, row in enumerate(rows):
        if isinstance(row, dict) and "terms" in row:
            say_indented(f"{row['word']} (weight {row['weight']}): {', '.join(row['terms'])}", 11)
        elif not isinstance(row, dict) or "scores" not in row:
            say_indented(_inline(row), 11)
        elif everything or n < ROWS_SHOWN or row.get("verdict") == "used":
            _say_passage(row)
        else:
            hidden += 1
    if hidden:
        say_indented(f"and {hidden} more; --all lists them", 11)


def _say_passage(row: dict[str, Any]) -> None:
    where = row.get("where") or where_in(None, row["page"], row["line"])
    heading = " - ".join(filter(None, [place(row["source"], where), row.get("verdict")]))
    say(" " * 11 + heading, fg="green" if row.get("verdict") == "used" else "cyan")
    say_indented(row["excerpt"], 13)
    if row["scores"]:
        say(" " * 13 + "  ".join(f"{name} {value:.2f}" for name, value in row["scores"].items()), dim=True)
