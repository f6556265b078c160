"""The answerer that plans a query, and runs it over every row."""

from collections.abc import Iterator
from functools import partial

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.confidence import Features
from tedder.answers.context import Context
from tedder.answers.statement import LEAST_FOR_EXACT, will_do
from tedder.answers.tables.balances import stated_balance
from tedder.answers.tables.evidence import doubts_of, features_of, is_look_up
from tedder.answers.tables.rare_entries import rare_entry
from tedder.answers.tables.reply import ask_which, brief, label, no_rows, record_query, worked_answer
from tedder.answers.tables.suggestions import suggestions
from tedder.answers.tables.surroundings import SMALL, Surroundings
from tedder.core.answer import Answer
from tedder.core.doubt import Doubt
from tedder.message.follow_ups.earlier import ValuesLike
from tedder.message.message import Message, parse
from tedder.query.data_checks import check
from tedder.query.planner.plans import Plan, plan
from tedder.query.planner.value_links import MOST_VALUES
from tedder.tables.namesakes import namesakes_of
from tedder.tables.schema import is_related, schema_of
from tedder.tables.table import Table
from tedder.text.word_forms import fold, name_words, plain_words, singular

TABLES_TRIED = 10
FIELDS_NAMED = 50


def propose(message: Message, context: Context) -> Iterator[Candidate]:
    if not context.snapshot.sources or (message.form.summary and message.tokens.at(0) != "sum"):
        return
    with context.trace.step("plan") as step:
        context.tables = _shortlist(message.question, context)
        planner = _Planner(message, context)
        best = planner.best()
        step["tables"] = len(context.tables)
        if best:
            step["considered"] = [_describe(each) for each in [best, *best.rivals[:5]]]
    if not context.tables:
        context.trace.steps.pop()
    if balance := stated_balance(message.question, context.tables):
        yield Candidate("tables", balance, standing=Standing.FINAL)
        return
    candidate = planner.candidate(best) if best else planner.outline()
    if candidate:
        yield candidate
    is_settled = candidate and candidate.standing >= Standing.COUNTED and best and best.is_understood
    if not is_settled and (rare := rare_entry(message.question, context.tables, context.models, context.trace)):
        yield Candidate("entries", rare, {"doubts": 0}, standing=Standing.COUNTED)


def values_like(context: Context) -> ValuesLike:
    def others(value: str, question: str) -> list[str]:
        """The other values of each field that holds this one, in the tables that the question may be about."""
        tables, wanted = _shortlist(f"{question} {value}", context), fold(value)
        fields = (each for table in tables for each in table.fields if each.kind == "text")
        alike = (each.values for each in fields if len(each.values) <= MOST_VALUES)
        return [other for values in alike if {wanted, singular(wanted)} & set(map(fold, values)) for other in values]

    return others


def _shortlist(question: str, context: Context) -> list[Table]:
    return context.services.catalog.candidates(context.snapshot, question, TABLES_TRIED)


class _Planner:
    """One question, put to the tables that it may be about."""

    def __init__(self, message: Message, context: Context) -> None:
        self._message, self._context, self._tables = message, context, context.tables
        self._around = Surroundings(context.snapshot, context.tables)
        self._is_alone = len(self._tables) == 1 and self._around.has_only_tables

    def best(self) -> Plan | None:
        around, best = self._around, self._planned(self._message, self._tables)
        if best and around.is_mere_layout(best.table):
            sketch = best.reading.sketch
            if sketch.aggregate in ("count", "distinct", "exists", "share") or (is_look_up(best) and not sketch.where):
                best = self._planned(self._message, [each for each in self._tables if not around.is_mere_layout(each)])
        if not best or not around.is_small_amid_prose(best.table) or is_look_up(best):
            return best
        # A file of records is likelier meant than an example in a manual.
        if other := next((it for it in best.rivals if it.is_understood and not around.is_amid_prose(it.table)), None):
            other.rivals = [best, *(each for each in best.rivals if each is not other)]
            other.checked = check(other.table, other.query, other.result)
            return other
        return best

    def _planned(self, message: Message, tables: list[Table]) -> Plan | None:
        context = self._context
        views = [context.services.catalog.view_of(context.snapshot, each) for each in tables]
        if views:  # The table that ties two others together may have none of the question's words.
            schema = schema_of(views[0])
            views += [schema.view(link.table) for link in schema.links if link.target in tables]
        return plan(message.tokens, list(dict.fromkeys(views)), context.models.embedder) if views else None

    def outline(self) -> Candidate | None:
        """With one table and nothing else, its fields show what can be asked."""
        if not self._is_alone:
            return None
        table, nothing = self._tables[0], Answer("", status="not_found")
        return Candidate("tables", nothing, understood=_fields(table), suggest=partial(self._suggestions, table))

    def candidate(self, best: Plan) -> Candidate | None:
        around = self._around
        doubts = doubts_of(best, around.has_only_tables)
        doubts = [*self._doubts_of_reference(best), *doubts, *self._doubts_of_place(best)]
        is_about_it = self._is_anchored(best)
        if not (is_about_it or best.reading.sketch.conditions()):
            return None
        is_sure = (
            best.is_understood
            and is_about_it
            and not self._is_an_aside(best)
            and all(doubt.kind != "reference" for doubt in doubts)
        )
        if is_sure and not best.result.is_empty and (elsewhere := self._elsewhere(best)):
            standing = Standing.FALLBACK if is_look_up(best) else Standing.FINAL
            asking = ask_which(self._message.question, [best, *elsewhere], self._context.snapshot)
            return Candidate("tables", asking, standing=standing)
        workbench = self._context.workbench(every_table=True)
        answer = no_rows(best) if best.result.is_empty else worked_answer(best, workbench.id_of)
        if best.result.is_empty and not (best.is_understood and best.reading.anchors):
            answer = Answer("", status="not_found")
        candidate = Candidate("tables", answer, self._features(best, doubts), doubts)
        candidate.on_choice = partial(record_query, best, doubts, self._context.trace)
        counts_its_rows = best.reading.names_table and best.reading.sketch.aggregate == "count"
        is_near = counts_its_rows or best.reading.anchors > len(best.reading.unplaced) or candidate.confidence > 0.1
        if will_do(candidate):
            candidate.understood = f"From the table {best.table.name}, {best.words} is {brief(best.result)}."
            is_exact = is_sure and not doubts and candidate.confidence >= LEAST_FOR_EXACT
            is_enough = is_sure or around.has_only_tables
            candidate.standing = Standing.FINAL if is_exact else Standing.COUNTED if is_enough else Standing.USUAL
            candidate.standing = Standing.FALLBACK if self._is_an_aside(best) else candidate.standing
        elif around.has_only_tables or (is_near and not around.is_small_amid_prose(best.table)):
            candidate.understood = f"I understood only this much: {best.words}. {_fields(best.table)}"
            candidate.suggest = partial(self._suggestions, best.table)
        return candidate

    def _features(self, best: Plan, doubts: list[Doubt]) -> Features:
        around = self._around
        is_guess = not best.is_understood
        return features_of(best, doubts) | {
            "a guess beside prose": is_guess and not around.has_only_tables,
            "a guess in prose": is_guess and around.is_amid_prose(best.table),
            "a guess at the only table": is_guess and self._is_alone,
            "a name for its rows": self._is_alone and any(each.part == "subject" for each in best.reading.unplaced),
        }

    def _suggestions(self, table: Table) -> list[str]:
        def plan_of(question: str) -> Plan | None:
            return plan(parse(question, self._message.today).tokens, [table], lambda: None)

        return suggestions(self._message.question, table, plan_of)

    def _elsewhere(self, best: Plan) -> list[Plan]:
        """Rivals in unrelated tables are worth asking back about. The rest only keep the answer from being exact."""
        others = [each for each in best.rivals if each.table is not best.table and each.is_understood]
        others = [
            each for each in others if not is_related(each.table) or schema_of(each.table) is not schema_of(best.table)
        ]
        is_small = self._around.is_small_amid_prose
        return others if is_small(best.table) else [each for each in others if not is_small(each.table)]

    def _is_anchored(self, best: Plan) -> bool:
        """With nothing but tables to ask, "how many rows" needs no word of theirs."""
        logs = [each for each in self._tables if each.layout == "log"]
        if logs == [best.table] and "log" in plain_words(self._message.question):
            return True
        is_alone = len(self._tables) == 1 and best.query.all_units
        return bool(best.reading.anchors) or self._around.has_only_tables or is_alone

    def _is_an_aside(self, best: Plan) -> bool:
        """A small table amid prose may be only an example. Unless it is asked for a row, the prose goes first."""
        is_minor = len(best.table) <= SMALL or self._is_one_of_many(best)
        wants_words = self._message.form.shape in ("steps", "fix", "comparison", "reason")
        is_of_no_row = wants_words or not best.reading.sketch.conditions()
        return is_minor and is_of_no_row and self._around.is_amid_prose(best.table)

    def _is_one_of_many(self, best: Plan) -> bool:
        return self._around.is_in_a_report(best.table) and not best.reading.names_table

    def _doubts_of_reference(self, best: Plan) -> Iterator[Doubt]:
        """ "They" may be the table's subject, but then the question says more of them."""
        sketch = best.reading.sketch
        if self._message.dangling and (self._message.history or not (sketch.conditions() or sketch.order)):
            yield Doubt("reference", f'I cannot tell what "{self._message.dangling}" refers to')

    def _doubts_of_place(self, best: Plan) -> Iterator[Doubt]:
        if not best.reading.sketch.conditions() and self._is_one_of_many(best):
            yield Doubt("rival", "this is one of many tables in the text, and another may be meant")
        is_one_fact = len(best.result.rows) == 1 and is_look_up(best) and best.result.value != "no"
        if (namesakes := namesakes_of(best.table.base)) and not is_one_fact:
            asked = set(name_words(self._message.question))
            if not any(asked.issuperset(name_words(part)) for part in namesakes.own.split("/")):
                others = namesakes.other + (" and elsewhere" if namesakes.are_more else "")
                yield Doubt("data", f"a table of the same name in {others} was not read")


def _fields(table: Table) -> str:
    names = [" ".join(field.name.split()) for field in table.base.fields[:FIELDS_NAMED]]
    return f"The fields of {label(table)} are {', '.join(names)}."


def _describe(each: Plan) -> str:
    left_out = f"; leaves out {', '.join(it.text for it in each.reading.unplaced)}" if each.reading.unplaced else ""
    return f"{each.table.name}: {each.words} = {brief(each.result)[:60]} (cost {each.cost:.2f}{left_out})"
