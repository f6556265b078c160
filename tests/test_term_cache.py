"""What one search keeps for the next never changes its result."""

import pytest

from tedder.search import term_cache

FILLER = (
    "The warden walked the boundary fence in the morning, "
    "and noted nothing out of the ordinary on day {} of his round there."
)


def found(tedder, **options):
    return [(match.source, match.line, match.score) for match in tedder.search("otter fence", 20, **options)]


@pytest.mark.parametrize("most_bytes", [0, term_cache.MOST_BYTES])
def test_a_search_is_the_same_again_and_follows_edits_tags_and_selections(lexical, write, monkeypatch, most_bytes):
    monkeypatch.setattr(term_cache, "MOST_BYTES", most_bytes)
    log = "\n\n".join(map(FILLER.format, range(1000, 1200)))
    first, second = write("a.txt", f"{log}\n\nAn otter swam by."), write("b.txt", "The gate was painted.")
    lexical.add(first, second)
    before = found(lexical)
    assert before[0][:2] == (str(first), 401)
    assert found(lexical, within=second) == []
    assert found(lexical) == before
    lexical.tag(second, add="otter")
    assert str(second) in [source for source, *_ in found(lexical)]
    lexical.add(write("a.txt", f"An otter swam by.\n\n{log}"))
    assert found(lexical, within=first)[0][:2] == (str(first), 1)
