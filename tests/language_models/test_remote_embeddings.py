import pytest
from mock_models import Fail

from tedder import TedderError


@pytest.fixture
def remote(open_with, mock, write):
    write("a.txt", "The car stands in the barn."), write("b.txt", "Apples keep until spring.")
    return lambda name="openai:vec", **more: open_with(
        "none", remote_embedder=name, remote_embedder_url=mock.url, **more
    )


@pytest.mark.parametrize("name", ["openai:vec", "ollama:vec"])
def test_search_by_a_remote_embedder_is_recorded_and_paid_for(name, remote, mock, folder):
    tedder = remote(name, price="vec=1000")
    assert not tedder.add(folder).notes
    matches = tedder.search("automobile")
    assert "barn" in matches[0].text and set(mock.paths) == {"/v1/embeddings"}
    assert tedder.trace(matches.trace).requests == [{"model": "vec", "input": ["automobile"]}]
    assert [(row.purpose, row.calls) for row in tedder.usage().rows] == [("embed", 2), ("search", 1)]
    assert tedder.usage().cost == pytest.approx(0.014)


def test_background_work_counts_against_its_creators_day(remote, mock, folder):
    remote(embed_on_add=0).as_user("bo").add(folder)
    worker = remote(daily_calls=1)
    *_, job = worker.work()
    assert "daily_calls" in job.error and len(mock.bodies) == 1
    assert [row.user for row in worker.usage(everyone=True).rows] == ["bo"]


def test_a_failing_embedder_loses_nothing(remote, mock, folder):
    mock.script, tedder = [Fail(401)], remote()
    report = tedder.add(folder)
    assert len(report.added) == 2 and "TEDDER_REMOTE_EMBEDDER_KEY" in report.notes[0] and len(mock.bodies) == 1
    assert "barn" in tedder.ask("Where is the car?").answer
    with pytest.raises(TedderError, match="needs a key"):
        tedder.embed()
    mock.script = ["works"]
    assert tedder.embed() == 2
