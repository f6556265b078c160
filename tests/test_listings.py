"""A process keeps its list of sources between questions, and still sees each change that another makes."""

import pytest
from conftest import NO_MODELS
from leftovers import leftovers

from tedder import Tedder
from tedder.core.scope import Scope
from tedder.store import origins, sources, vocabulary
from tedder.store.snapshot import Snapshot
from tedder.store.source import Selection

PAY = "name,salary\nImre,61200\nOla,74900\n"
CHANGES = {
    "add": lambda tedder, folder: ((folder / "new.md").write_text("The code is new."), tedder.add(folder)),
    "edit": lambda tedder, folder: ((folder / "safe.md").write_text("The code is gone."), tedder.add(folder)),
    "spoil": lambda tedder, folder: ((folder / "safe.md").write_bytes(b"\0\1\2" * 99), tedder.add(folder)),
    "rename": lambda tedder, folder: ((folder / "safe.md").rename(folder / "vault.md"), tedder.add(folder)),
    "remove": lambda tedder, _: tedder.remove("safe.md"),
    "hide": lambda tedder, folder: tedder.add(folder / "safe.md", private=True),
    "tag": lambda tedder, _: tedder.tag("safe.md", add="locks"),
    "define": lambda tedder, _: tedder.ask("Define well paid as salary over 70000"),
    "embed": lambda tedder, _: tedder._store.vectors.add(tedder.files()[0], "model", [(0, b"digest", bytes(8))]),
}


def seen(tedder):
    listed = [tedder._store.sources.find(tedder.scope, Selection(names=names)) for names in ((), ["safe.md"])]
    return listed, list(tedder.search("code"))


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_by_another_process_is_seen_at_once(lexical, write, folder, change):
    lexical.add(write("safe.md", "The code of the safe is 7731.").parent, write("pay.csv", PAY))
    with Tedder(lexical.settings.home, user="bo", **NO_MODELS) as running:
        before = seen(running)
        CHANGES[change](lexical, folder)
        with Tedder(lexical.settings.home, user="bo", **NO_MODELS) as fresh:
            assert seen(running) == seen(fresh) != before


def test_sources_are_read_once_for_all_who_see_the_same(lexical, write, monkeypatch):
    lexical.add(write("lunch.md", "Lunch is at noon."))
    lexical.add(write("safe.md", "The code of the safe is 7731."), private=True)
    assert len(lexical.search("lunch code")) == 2
    assert len(lexical.as_user("bo").search("lunch code")) == 1
    monkeypatch.setattr(sources, "_load", pytest.fail)
    assert [len(lexical.as_user(each).search("lunch code")) for each in ("ada", "bo", "cy")] == [2, 1, 1]


def test_an_answer_from_many_files_is_recorded_in_brief_and_goes_with_any_of_them(lexical, write, folder, monkeypatch):
    monkeypatch.setattr(origins, "SHORTEST_RUN", 2)
    for n in range(10, 22):
        write(f"pay-{n}.csv", f"name,salary\nImre{n},{n}000\nOla{n},{n}500\n")
    lexical.add(folder)
    rows = lexical.ask("Who has a salary of 15500?")
    assert "Ola15" in rows.answer
    with lexical._store.database.read() as connection:
        assert connection.exec_driver_sql("select count(*) from origins").scalar() < 3
    for n in (14, 21):
        write(f"pay-{n}.csv", f"name,salary\nImre{n},{n}000\nOla{n},{n}500\nPia{n},{n}900\n")
    lexical.add(folder)
    assert not lexical.trace(rows.trace).is_stripped
    lexical.remove("pay-17.csv")
    assert lexical.trace(rows.trace).is_stripped
    lexical.remove("pay-15.csv")
    assert not leftovers(lexical, "Ola15")


def test_a_vocabulary_in_memory_finds_the_same_and_no_private_term(lexical, write, folder, monkeypatch):
    for n in range(20):
        write(f"note-{n:02}.md", f"The warden of field {n} saw an otter" + " and a kingfisher." * (n in (1, 18)))
    write("miete.md", "Die Jahresmiete ist hoch, und sie wird nicht mit der Kaution verrechnet.")
    lexical.add(write("secret.md", "The kingpin hides the quokka."), private=True)
    lexical.add(folder)

    def found():
        with lexical._store.snapshot(Scope("bo"), Selection()) as snapshot:
            asked = [["kingfish"], ["quokka", "19"], ["otter", "unicorn"], []]
            rows = [(sorted(snapshot.postings(each)), sorted(snapshot.holders(each))) for each in asked]
            return snapshot.terms("king", 3, 9), snapshot.terms_holding("miet", "de"), rows

    from_the_store = found()
    assert from_the_store[:2] == ({"kingfish"}, {"jahresmiet", "miet"})
    monkeypatch.setattr(vocabulary, "FEWEST_SHARDS", 1)
    assert [found(), found()] == [from_the_store] * 2
    monkeypatch.setattr(Snapshot, "_holders", pytest.fail)  # By now the terms come from memory.
    assert "kingfisher" in lexical.as_user("bo").search("kingfsher")[0].text
