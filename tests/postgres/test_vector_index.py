import numpy as np
import pytest
from conftest import ROOT
from postgres_server import hosted_database
from stores import SERVER, needs_postgres

from tedder import Tedder
from tedder.core.scope import Scope
from tedder.store.source import Selection

pytestmark = needs_postgres


@pytest.fixture(params=["both roles may use pgvector", "the owner alone", "neither"])
def url(url, request):
    return url if request.param.startswith("both") else hosted_database(SERVER, request.param != "neither")


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def test_the_index_finds_each_rare_passage_and_only_what_the_asker_may_see(url, tmp_path, write, no_models):
    chance = np.random.default_rng(1)
    with Tedder(tmp_path, database_url=url) as tedder:
        for user, lines in (("ada", 6000), ("bo", 30)):
            file = write(f"{user}.md", "".join(f"# Day {n}\n\nIt rained.\n\n" for n in range(lines)))
            tedder.as_user(user).add(file, private=True)
        (crowded,), (small,) = tedder.as_user("ada").files(), tedder.as_user("bo").files()
        vectors = unit(unit(chance.normal(size=384)) + 0.3 * unit(chance.normal(size=(crowded.passages, 384))))
        rare = chance.choice(len(vectors), 20, replace=False)
        vectors[rare] = unit(chance.normal(size=(20, 384)))
        for source in (crowded, small):
            made = [(n, b"", vector.astype("<f2").tobytes()) for n, vector in enumerate(vectors[: source.passages])]
            tedder._store.vectors.add(source, "made up", made)
        both = [crowded.generation, small.generation]
        with tedder._store.snapshot(Scope("ada"), Selection()) as snapshot:
            for position in rare:
                question = unit(vectors[position] + 1.3 * unit(chance.normal(size=384)))
                found = snapshot.nearest(both, question.tolist(), 5, [(crowded.generation, 7), (small.generation, 7)])
                assert max(found, key=found.get) == (crowded.generation, position)
                assert abs(found[crowded.generation, 7] - question @ vectors[7]) < 0.002
                assert {generation for generation, _ in found} == {crowded.generation}
        with tedder._store.snapshot(Scope("bo"), Selection()) as snapshot:
            found = snapshot.nearest(both, vectors[0].tolist(), 100, [])
        assert crowded.passages == 6000 and sorted(found) == [(small.generation, n) for n in range(30)]


def test_the_index_ranks_as_comparing_every_vector_does(url, tmp_path, monkeypatch):
    questions = ["How much is the rent?", "who repairs the cooker", "What happens if somebody gets hurt?"]
    with Tedder(tmp_path, database_url=url) as tedder:
        tedder.add(*(ROOT / "examples").glob("*.md"))
        exact = [[match.text for match in tedder.search(question, 3)] for question in questions]
        monkeypatch.setattr("tedder.search.semantic.EXACT_UP_TO", 0)
        assert [[match.text for match in tedder.search(question, 3)] for question in questions] == exact
        assert not tedder._semantic._loaded
