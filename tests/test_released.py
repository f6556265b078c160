import gzip
import json
from pathlib import Path

import pytest
import released
from used_home import HAMPERS, WEIGHINGS

from tedder import Evals, Tedder
from tedder.core.scope import Scope
from tedder.store.chats import Chats

HOMES = sorted((Path(__file__).parent / "fixtures/homes").glob("*.db.gz"))


def test_what_the_docs_of_the_last_release_show_is_still_there():
    pinned = released.FILE.read_text(encoding="utf-8").splitlines()
    assert [each for each in pinned if not released.is_kept(each)] == []


def test_each_kind_of_promise_is_found_in_the_docs():
    kinds = {each.split()[0] for each in released.promises()}
    assert kinds == {"call", "command", "field", "flag", "mcp", "name", "route", "setting", "tool"}


@pytest.mark.parametrize(
    "promise",
    [
        "call tedder.gone()",
        "call tedder.search()",
        "call tedder.search(question, count=)",
        "call tedder.search(question, *, gone=)",
        "command ask --gone",
        "field Answer.gone",
    ],
)
def test_a_broken_promise_is_noticed(promise):
    assert not released.is_kept(promise)


@pytest.mark.parametrize("file", HOMES, ids=lambda file: file.name.removesuffix(".db.gz"))
def test_a_used_home_of_each_release_opens_whole(file, tmp_path):
    (old := tmp_path / "tedder.db").write_bytes(gzip.decompress(file.read_bytes()))
    with Tedder(tmp_path, user="ada") as tedder:
        if tedder.is_shared:
            tedder.import_store(old)
        assert len(tedder.files(tags="bakery")) >= 5 and all(each.embedded == each.passages for each in tedder.files())
        counted = next(each for each in tedder.turns() if "Fenwick" in each["question"])
        assert len(tedder.rows(counted["trace"])) == 30
        assert tedder.ask("How many deliveries went to Fenwick School?").value == 30
        answer = tedder.ask("How much is the rent?")
        assert "2,350" in answer.answer and answer.citations[0].page == 1
        assert tedder.ask("Where do I live?").value == "Lima" and not tedder.as_user("bo").memory.list()
        assert [each.value for each in tedder.memory.list(kind="fact", history=True)] == ["Lima", "Oslo"]
        assert "rye" in tedder.as_user("bo", "ops").memory.search("flour", 1)[0].text
        assert [each.text for each in tedder.todos.list()] == ["order flour"]
        assert [each.cron for each in tedder.schedule.list()] == ["0 9 * * 1"]
        assert tedder.use("database", statement="select sum(n) from sacks").value == 7
        assert tedder.usage(days=36_500).calls == 2 and {each.user for each in tedder.tokens.list()} == {"ada"}
        (upload,) = tedder.objects.all("file")
        assert b"".join(tedder.objects.read_bytes(upload)).startswith(b"name,length")
        assert tedder.sql("select sum(length) from boats").rows == [(28,)]
        assert "28" in json.dumps(tedder.objects.all("response")[0]["output"])
        if not file.name.startswith("0.1."):
            assert [each.term for each in tedder.definitions()] == ["takings"]
            assert tedder.ask("What are the takings of the orders of Hampers?").value == 2188
            assert tedder.sql("select count(*), max(grams) from weighings").rows == [(WEIGHINGS, 849)]
            assert "\n7777," in tedder.search("loaf 7777", 1, within="weighings.csv")[0].text
            assert tedder.ask("Which scale has loaf 7777?").citations[0].line == 7778
            chats = Chats(tedder.objects.database, Scope("ada"))
            assert [each["question"] for each in chats.exchanges(chats.newest()[0]["id"], 9)] == [HAMPERS]
    with Evals(tmp_path, user="ada") as evals:
        assert (evals.get().passed, evals.get().failed) == (1, 1) and evals.gate("last", "last").passed
