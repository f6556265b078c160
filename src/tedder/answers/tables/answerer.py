"""Decide whether a table answers a question, or the text does."""

from collections import Counter
from functools import cached_property

from tedder.answers.tables.rare_entries import rare_entry
from tedder.answers.tables.reply import ask_which, brief, no_rows, not_in, record_query, worked_answer
from tedder.core.answer import Answer
from tedder.core.trace import Trace
from tedder.message.instructions import without_instructions
from tedder.message.question_form import AGGREGATES
from tedder.models.local import LocalModels
from tedder.query.data_checks import check
from tedder.query.planner.field_links import SYNONYM
from tedder.query.planner.link import UNPLACED
from tedder.query.planner.plans import Plan, plan
from tedder.store.snapshot import Snapshot
from tedder.store.source import Source
from tedder.tables.catalog import Catalog
from tedder.tables.namesakes import namesakes_of
from tedder.tables.shortlist import DATA_FORMATS
from tedder.tables.table import Table
from tedder.text.word_forms import name_words, plain_words, root

TABLES_TRIED = 10
SMALL = 30
MANY_TABLES = 3
CAPTION = 200
MOSTLY = 0.7
"""Of a source's text: with this much in tables, there is little else to read."""


class TableTurn:
    """An exact answer needs no search. An inexact one gives way to what the reader finds in prose."""

    def __init__(self, question: str, snapshot: Snapshot, catalog: Catalog, models: LocalModels, trace: Trace) -> None:
        self._question, self._snapshot, self._models, self._trace = question, snapshot, models, trace
        with trace.step("plan") as step:
            self.tables = catalog.candidates(snapshot, question, TABLES_TRIED)
            self._plan = self._planned()
            step["tables"] = len(self.tables)
            if self._plan:
                step["considered"] = [_describe(each) for each in [self._plan, *self._plan.rivals[:5]]]
        if not self.tables:
            trace.steps.pop()

    def _planned(self) -> Plan | None:
        asked, embedder = without_instructions(self._question), self._models.embedder
        best = plan(asked, self.tables, embedder) if self.tables else None
        if best and self._is_mere_layout(best.table):
            query = best.reading.query
            if query.aggregate in ("count", "distinct", "exists", "share") or (_is_look_up(best) and not query.where):
                best = plan(asked, [each for each in self.tables if not self._is_mere_layout(each)], embedder)
        if best and self._is_small_amid_prose(best) and not best.is_understood and not _is_look_up(best):
            # Where no table has all of the words, a file of records is the better guess.
            of_records = [each for each in self.tables if not self._has_prose(each.sources[0])]
            other = plan(asked, of_records, embedder) if of_records else None
            if other and len(other.reading.unplaced) <= len(best.reading.unplaced) and other.reading.query.where:
                return other
        return best and self._preferred(best)

    def _is_mere_layout(self, table: Table) -> bool:
        """Amid prose, columns with no header or a single row may hold a fact, but no records to count or list."""
        is_bare = len(table) == 1 or all(field.named_by != "header" for field in table.fields)
        return is_bare and table.layout == "table" and self._has_prose(table.sources[0])

    def before_reading(self) -> Answer | None:
        best = self._plan
        if best and best.is_understood and best.result.value is not None and self._is_anchored(best):
            if self._is_an_aside(best):
                return None
            elsewhere = self._elsewhere(best)
            if not elsewhere:
                return self._answer(best)
            if not _is_look_up(best):
                return ask_which([best, *elsewhere])
        if rare := rare_entry(self._question, self.tables, self._models, self._trace):
            return rare
        is_guess = (
            best
            and _is_look_up(best)
            and best.table.layout != "table"
            and best.reading.anchors < 2 * len(best.reading.unplaced)
        )
        return self._answer(best) if best and self._only_tables and self._is_plausible(best) and not is_guess else None

    def after_reading(self, read: Answer | None) -> Answer | None:
        best = self._plan
        if best is None:
            return read or self._not_in_table()
        from_rows = read and _quotes_a_row(read, best.table)
        if from_rows and not AGGREGATES.isdisjoint(word.lower() for word in best.reading.unplaced):
            read = None  # No one row gives a figure over many.
        if read and from_rows and best.table.layout == "prose" and _is_one_like_many(read, best):
            read = None
        if best.is_understood and best.reading.anchors and best.result.value is None and (not read or from_rows):
            record_query(best, self._trace)
            return no_rows(best)
        if read and not from_rows and best.is_understood and best.result.value is not None:
            read.notes.append(f"From the table {best.table.name}, {best.words} is {brief(best.result)}.")
        is_one_guess = _is_look_up(best) and not best.is_understood and best.reading.query.where
        if not self._is_plausible(best) or (read and (not from_rows or is_one_guess)):
            return read or self._not_in_table()
        elsewhere = self._elsewhere(best)
        return ask_which([best, *elsewhere]) if elsewhere and best.is_understood else self._answer(best)

    def _elsewhere(self, best: Plan) -> list[Plan]:
        """Rivals in other tables that are worth asking back about. The rest only keep the answer from being exact."""
        others = [each for each in best.rivals if each.table is not best.table and each.is_understood]
        return others if self._is_small_amid_prose(best) else [e for e in others if not self._is_small_amid_prose(e)]

    def _is_small_amid_prose(self, each: Plan) -> bool:
        return len(each.table) <= SMALL and self._has_prose(each.table.sources[0])

    def _preferred(self, best: Plan) -> Plan:
        """A file of records is likelier meant than an example in a manual that fits as well."""
        if self._is_small_amid_prose(best) and not _is_look_up(best):
            for other in (each for each in best.rivals if each.is_understood):
                if not self._has_prose(other.table.sources[0]):
                    other.rivals = [best, *(each for each in best.rivals if each is not other)]
                    other.checked = check(other.table, other.reading.query, other.result)
                    return other
        return best

    def _is_an_aside(self, best: Plan) -> bool:
        """A small table amid prose may be only an example. Asked about nothing in particular, the prose goes first."""
        is_minor = len(best.table) <= SMALL or self._is_one_of_many(best)
        return is_minor and not best.reading.query.conditions() and self._has_prose(best.table.sources[0])

    def _is_one_of_many(self, best: Plan) -> bool:
        return self._is_in_a_report(best) and not best.reading.names_table

    def _is_in_a_report(self, best: Plan) -> bool:
        location = best.table.sources[0]
        return (self._sources[location].tables or 0) > MANY_TABLES and self._has_prose(location)

    def _has_prose(self, location: str) -> bool:
        source = self._sources[location]
        outside = source.characters - self._in_tables[location]
        return source.format not in DATA_FORMATS and outside > max(CAPTION, source.characters * (1 - MOSTLY))

    @cached_property
    def _sources(self) -> dict[str, Source]:
        return {source.location: source for source in self._snapshot.sources.values()}

    @cached_property
    def _in_tables(self) -> Counter[str]:
        """How many of each source's characters are in its tables."""
        counts: Counter[str] = Counter()
        for table in self.tables:
            counts.update(dict.fromkeys(table.sources, _characters(table)))
        return counts

    def _not_in_table(self) -> Answer | None:
        """With one table and nothing else, its fields show what can be asked."""
        return not_in(self.tables[0]) if len(self.tables) == 1 and self._only_tables else None

    def _is_anchored(self, best: Plan) -> bool:
        """With nothing but tables to ask, "how many rows" needs no word of theirs."""
        logs = [each for each in self.tables if each.layout == "log"]
        if logs == [best.table] and "log" in plain_words(self._question):
            return True
        return (
            bool(best.reading.anchors) or self._only_tables or (len(self.tables) == 1 and best.reading.query.all_units)
        )

    def _is_plausible(self, best: Plan) -> bool:
        """Whether an inexact answer is worth giving. One about some other name or number is not."""
        reading = best.reading
        if best.result.value is None:
            return False
        if (
            reading.query.aggregate == "exists"
            and not best.is_understood
            and not AGGREGATES.isdisjoint(reading.unplaced)
        ):
            return False
        if _is_look_up(best) and reading.unplaced:
            names_another = any(word[0].isupper() or word[0].isdigit() for word in reading.unplaced)
            lists_a_field = not reading.wants_one and 0 < len(reading.unplaced) <= reading.anchors
            if names_another or not (reading.query.where or lists_a_field):
                return False
        if len(self.tables) > 1 and not reading.anchors and len(reading.unplaced) > 1:
            return False  # Nothing says that it is about this table more than another.
        is_adrift = not (best.is_understood or reading.anchors or reading.query.where)
        if _is_look_up(best) and is_adrift and best.cost > UNPLACED:
            return False  # A whole field, listed on nothing but a weak guess.
        if self._is_one_of_many(best):
            return best.is_understood and (bool(reading.query.conditions()) or best.cost < SYNONYM)
        if not self._only_tables and _is_look_up(best) and reading.query.where and reading.doubts:
            return not isinstance(best.result.value, list) and len(reading.unplaced) <= reading.anchors
        if self._only_tables or not reading.unplaced:
            return self._only_tables or bool(reading.anchors)
        # Beside prose, a word that the table lacks more likely means that the question is about something else.
        needed = 2 if (_is_look_up(best) and reading.query.where) or self._has_prose(best.table.sources[0]) else 1
        return reading.anchors >= needed * len(reading.unplaced) and not self._is_in_a_report(best)

    @cached_property
    def _only_tables(self) -> bool:
        sources = self._snapshot.sources.values()
        return all(each.location in self._in_tables for each in sources) and not any(
            self._has_prose(table.sources[0]) for table in self.tables
        )

    def _answer(self, best: Plan) -> Answer:
        if not best.reading.query.conditions() and self._is_one_of_many(best):
            best.checked.doubts.append("this is one of many tables in the text, and another may be meant")
        is_one_fact = _is_look_up(best) and best.result.value != "no" and len(best.result.rows) == 1
        if (namesakes := namesakes_of(best.table)) and not is_one_fact and not self._names(namesakes.own):
            others = namesakes.other + (" and elsewhere" if namesakes.are_more else "")
            best.checked.doubts.append(f"a table of the same name in {others} was not read")
        record_query(best, self._trace)
        return worked_answer(best)

    def _names(self, folder: str) -> bool:
        asked = set(name_words(self._question))
        return any(asked.issuperset(name_words(part)) for part in folder.split("/"))


def _is_look_up(best: Plan) -> bool:
    query = best.reading.query
    return query.aggregate in ("values", "exists") and not (query.order or query.step or query.versus)


def _is_one_like_many(read: Answer, best: Plan) -> bool:
    """Whether the reader took one of many like entries, none of which has the words that would single it out."""
    quoted = set(map(root, plain_words(read.citations[0].quote)))
    unplaced = set(map(root, plain_words(" ".join(best.reading.unplaced))))
    is_patterned = any(read.citations[0].line == best.table.units.lines[row] for row in best.result.rows.tolist())
    has_many = bool(best.reading.query.where) and len(best.result.rows) > SMALL
    return has_many and is_patterned and bool(unplaced) and unplaced.isdisjoint(quoted)


def _characters(table: Table) -> int:
    sample = table.units.texts[:: max(1, len(table) // 200)]
    return len(table) * sum(len(text) + 2 for text in sample) // max(1, len(sample))


def _quotes_a_row(read: Answer, table: Table) -> bool:
    if not read.citations or read.citations[0].source not in table.sources:
        return False
    quote = " ".join(read.citations[0].quote.split())
    line = read.citations[0].line
    rows = range(len(table)) if not line else (abs(table.units.lines - line) <= 20).nonzero()[0].tolist()
    return any(quote in " ".join(table.units.texts[row].split()) for row in rows)


def _describe(each: Plan) -> str:
    left_out = f"; leaves out {', '.join(each.reading.unplaced)}" if each.reading.unplaced else ""
    return f"{each.table.name}: {each.words} = {str(each.result.value)[:60]} (cost {each.cost:.2f}{left_out})"
