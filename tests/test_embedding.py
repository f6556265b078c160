import pytest

from tedder import Tedder
from tedder.knowledge.vectors import BATCH
from tedder.models.embedder import Embedder

LOG = "\n\n".join(f"2025-01-01: boat {n} landed." for n in range(100))


def coverage(tedder):
    return {source.name: source.embedded for source in tedder.files()}


def test_add_embeds_small_sources_and_a_job_does_the_rest(tmp_path, write, folder):
    write("long.txt", LOG)
    write("short.txt", "Gulls nest here.")
    with Tedder(tmp_path / "home", embed_on_add=1000) as tedder:
        assert "tedder embed" in tedder.add(folder).notes[0]
        assert coverage(tedder) == {"long.txt": 0, "short.txt": 1}
        (step,) = [step for step in tedder.trace(tedder.search("boat").trace).steps if step["name"] == "semantic"]
        assert (step["embedded"], step["passages"]) == (1, 101)
        assert [job.state for job in tedder.work()] == ["done"]
        assert coverage(tedder) == {"long.txt": 100, "short.txt": 1}


def test_ask_does_not_wait_for_a_long_source(tmp_path, write):
    with Tedder(tmp_path / "home", embed_on_ask=1000) as tedder:
        assert tedder.ask("boat 57", write("long.txt", LOG)).citations[0].line == 115
        assert coverage(tedder) == {"long.txt": 0}


def test_embedding_resumes_where_it_was_stopped(tmp_path, write):
    def stop(activity, done, total):
        if activity == "Embedding passages":
            raise KeyboardInterrupt

    with Tedder(tmp_path / "home", progress=stop) as tedder, pytest.raises(KeyboardInterrupt):
        tedder.add(write("long.txt", LOG))
    with Tedder(tmp_path / "home") as tedder:
        assert coverage(tedder) == {"long.txt": BATCH}
        assert (tedder.embed(), tedder.embed()) == (100 - BATCH, 0)


def test_an_edit_embeds_only_what_changed(tedder, write, monkeypatch):
    tedder.add(write("long.txt", LOG))
    embedded, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, texts: embedded.extend(texts) or embed(self, texts))
    tedder.add(write("long.txt", LOG.replace("boat 50 landed", "boat 50 sank")))
    assert (embedded, coverage(tedder)) == (["2025-01-01: boat 50 sank."], {"long.txt": 100})


def test_vectors_of_another_embedder_are_not_used_but_replaced(tmp_path, write):
    with Tedder(tmp_path / "home") as tedder:
        tedder.add(write("a.txt", "Gulls nest here."))
        other = tedder.settings.multilingual_embedder
    with Tedder(tmp_path / "home", embedder=other) as tedder:
        assert coverage(tedder) == {"a.txt": 0}
        assert (tedder.embed(), coverage(tedder)) == (1, {"a.txt": 1})
