"""Give an opening or closing balance. Its row is no record, so no query finds it."""

from tedder.core.answer import Answer, Citation
from tedder.message.word_classes import GRAMMAR, LIGHT, RESTATING
from tedder.query.columns import tidy
from tedder.query.description import written
from tedder.tables.table import Table
from tedder.text.word_forms import plain_words

_IDLE = GRAMMAR | LIGHT | RESTATING | {"what", "how", "much", "amount"}


def stated_balance(question: str, tables: list[Table]) -> Answer | None:
    """Only if the label of just one has all the question's words."""
    words = set(plain_words(question)) - _IDLE
    if any(not table.balances for table in tables):
        return None  # Another table may have the answer.
    found = [
        (figure, Citation(table.sources[0], page, line, text))
        for table in tables
        for label, figure, text, page, line in table.balances
        if words <= set(plain_words(f"{label} {table.name}")) and len(words & set(plain_words(label))) > 1
    ]
    if len(found) != 1:
        return None
    ((figure, citation),) = found
    value = tidy(figure)
    return Answer(f"{written(value)} [1]", value=value, citations=[citation], resource=citation.source)
