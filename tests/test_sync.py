import os
import signal
import sys
import time
from pathlib import Path

import pytest
from stores import query

from tedder import Tedder, TedderError
from tedder.knowledge import analysis
from tedder.store import generations


def names(sources):
    return sorted(Path(getattr(source, "source", source)).name for source in sources)


def texts(tedder, question):
    return [match.text for match in tedder.search(question)]


def rows(tedder, table):
    return query(tedder.settings.home, f"select count(*) from {table}")[0][0]


def test_adding_again_syncs(lexical, write, folder):
    write("same.md", "Gulls nest here.")
    write("edited.md", "The gate is blue.")
    gone = write("sub/gone.md", "The crane is rusty.")
    assert names(lexical.add(folder).added) == ["edited.md", "gone.md", "same.md"]
    write("edited.md", "The gate is pink.")
    write("new.md", "Seals visit.")
    gone.unlink()
    report = lexical.add(folder)
    outcomes = [names(listed) for listed in (report.added, report.updated, report.unchanged, report.removed)]
    assert outcomes == [["new.md"], ["edited.md"], ["same.md"], ["gone.md"]]
    assert texts(lexical, "gate crane") == ["The gate is pink."]
    assert rows(lexical, "passages") == 3


def test_a_folder_does_not_forget_its_namesake_or_neighbours(lexical, write, folder):
    write("a/notes.md", "First notes.")
    write("ab/notes.md", "Second notes.")
    lexical.add(folder)
    assert lexical.add(folder / "a").removed == []
    assert len(lexical.files()) == 2
    with pytest.raises(TedderError, match="Give the path"):
        lexical.remove("notes.md")
    assert lexical.remove(folder / "a") == [str(folder / "a" / "notes.md")]
    assert texts(lexical, "notes") == ["Second notes."]


def test_hidden_and_ignored_files_are_skipped(lexical, write, folder):
    for name in [".env", ".git/config", "a.log", "keep.log", "build/x.md", "sub/draft.md", "sub/b.log", "draft.md"]:
        write(name, "text")
    write(".gitignore", "*.log\n!keep.log\nbuild/\n")
    write("sub/.gitignore", "/draft.md\n")
    assert names(lexical.add(folder).added) == ["draft.md", "keep.log"]
    assert lexical.add(folder / "sub").added == []
    assert names(lexical.add(folder / "build").added) == ["x.md"]


def test_a_newly_ignored_file_is_forgotten_but_one_added_by_name_stays(lexical, write, folder):
    write("secret.md", "text")
    lexical.add(folder, write(".plan", "text"))
    write(".gitignore", "secret.md")
    assert names(lexical.add(folder).removed) == ["secret.md"]
    assert [source.name for source in lexical.files()] == [".plan"]


def test_the_home_inside_a_folder_is_not_read(no_models, write, folder):
    write("a.md", "text")
    with Tedder(folder / "home") as tedder:
        report = tedder.add(folder)
    assert (names(report.added), report.failed) == (["a.md"], [])


def test_bad_files_are_named_while_the_others_go_in(lexical, write, folder):
    write("good.md", "Gulls nest here.")
    write("empty.txt", "")
    write("corrupt.pdf", b"%PDF-1.7 and then nothing")
    write("program.bin", bytes(range(256)) * 8)
    write("partly.jsonl", '{"a": "one"}\n{"a": \n{"a": "two"}\n')
    report = lexical.add(folder, folder / "missing.md")
    reasons = {Path(problem.source).name: problem.reason.lower() for problem in report.failed}
    assert reasons.keys() == {"empty.txt", "corrupt.pdf", "program.bin", "missing.md"}
    assert "empty" in reasons["empty.txt"] and "binary" in reasons["program.bin"] and "no such" in reasons["missing.md"]
    assert (names(report.added), names(report.warnings)) == (["good.md", "partly.jsonl"], ["partly.jsonl"])
    assert names(lexical.add(folder).warnings) == ["partly.jsonl"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs pipes, links and file names that are not Unicode")
def test_odd_directory_entries(lexical, write, folder):
    write(os.fsdecode(b"caf\xe9.txt"), "Gulls nest here.")
    os.mkfifo(folder / "pipe")
    (folder / "loop").symlink_to(folder)
    (folder / "dangling").symlink_to(folder / "nowhere")
    report = lexical.add(folder)
    assert (names(report.added), names(report.failed)) == (["caf\\xe9.txt"], ["dangling", "pipe"])


def test_a_file_past_the_limit_is_refused(no_models, tmp_path, write):
    with Tedder(tmp_path / "home", max_file_mb=1) as tedder:
        (problem,) = tedder.add(write("big.txt", "word " * 300_000)).failed
    assert "1.5 MB" in problem.reason and "max_file_mb" in problem.reason


def test_a_failed_update_keeps_the_old_version_as_stale(lexical, write):
    path = write("a.md", "The gate is blue.")
    lexical.add(path)
    write("a.md", bytes(range(256)) * 8)
    assert "earlier version is kept" in lexical.add(path).failed[0].reason
    assert (lexical.files()[0].state, texts(lexical, "gate")) == ("stale", ["The gate is blue."])
    assert "stale" in lexical.ask("gate").notes[0]
    write("a.md", "The gate is blue.")
    lexical.add(path)
    assert (lexical.files()[0].state, lexical.files()[0].reason) == ("ready", None)


def test_a_missing_folder_loses_nothing(lexical, write, folder):
    write("a.md", "The gate is blue.")
    lexical.add(folder)
    folder.rename(folder.with_name("unmounted"))
    with pytest.raises(TedderError, match="no such file or folder"):
        lexical.add(folder)
    assert texts(lexical, "gate") == ["The gate is blue."]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_another_way_reads_the_same(lexical, write, encoding):
    lexical.add(write("horaires é.txt", "Bonjour.\r\n\r\n\r\nLa boulangerie ouvre à sept heures.\r\n".encode(encoding)))
    (citation,) = lexical.ask("boulangerie ouvre", within="horaires e\u0301.txt").citations
    assert (citation.quote, citation.line) == ("La boulangerie ouvre à sept heures.", 4)


def test_collections(lexical, write):
    work = write("work.md", "The gate is blue.")
    lexical.add(work, collection="work")
    lexical.add(write("home.md", "The gate is pink."))
    assert len(lexical.search("gate")) == 2
    assert names(lexical.search("gate", collection="work")) == ["work.md"]
    assert lexical.add(work).unchanged == [str(work)]
    assert lexical.remove(collection="work") == [str(work)]
    assert texts(lexical, "gate") == ["The gate is pink."]


def test_an_update_cut_off_between_batches_is_unseen_and_later_cleared(lexical, write, monkeypatch):
    path = write("a.txt", "The gate is blue.")
    lexical.add(path)
    write("a.txt", "\n\n".join(f"2025-01-{day:02}: The gate is pink." for day in range(1, 21)))
    monkeypatch.setattr(analysis, "MAX_BATCH", 5)
    append = generations.Draft.append

    def append_then_stop(*arguments):
        append(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(generations.Draft, "append", append_then_stop)
        lexical.add(path)
    assert (texts(lexical, "gate"), rows(lexical, "passages")) == (["The gate is blue."], 6)

    monkeypatch.setattr(generations, "ABANDONED_AFTER_SECONDS", -1)
    monkeypatch.setattr(generations, "ROWS_PER_DELETE", 3)
    assert lexical.add(path).updated == [str(path)]
    assert (rows(lexical, "passages"), rows(lexical, "generations")) == (20, 1)
    assert lexical.search("2025-01-17")[0].line == 33


def write_many(write, count):
    for n in range(count):
        write(f"{n}.txt", "\n\n".join(f"2025-01-{day:02}: boat{n} landed {day} crates." for day in range(1, 29)))


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_add_loses_nothing_and_goes_on(no_models, command, lexical, write, folder, stop):
    write_many(write, 400)
    process = command.start("add", folder, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while len(lexical.files()) < 5:
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(getattr(signal, stop))
    assert "Traceback" not in process.communicate()[1]
    stored = lexical.files()
    assert 5 <= len(stored) < 400 and {source.passages for source in stored} == {28}
    report = lexical.add(folder)
    assert (len(report.unchanged), len(report.added)) == (len(stored), 400 - len(stored))


def test_adds_at_once_all_finish_while_searches_go_on(no_models, command, write, folder):
    write_many(write, 100)
    processes = [command.start("add", folder) for _ in range(3)]
    with Tedder(command.home) as tedder:
        while any(process.poll() is None for process in processes):
            assert all("crates" in text for text in texts(tedder, "crates"))
        assert [(process.communicate()[1], process.returncode)[1] for process in processes] == [0, 0, 0]
        assert (len(tedder.files()), rows(tedder, "passages")) == (100, 2800)


def test_every_copy_of_a_file_is_synced(lexical, write, folder):
    path = write("a.md", "The rent is 900.")
    lexical.add(folder)
    lexical.add(folder, collection="flat")
    write("a.md", "The rent is 1200.")
    assert lexical.add(folder).updated == [str(path)]
    assert (texts(lexical, "rent"), len(lexical.files())) == (["The rent is 1200."], 2)
    path.unlink()
    assert (lexical.add(folder).removed, lexical.files()) == ([str(path)], [])


def test_a_new_file_joins_its_folders_collection_and_tags(lexical, write, folder):
    write("a.md", "text")
    lexical.add(folder, collection="work", tags="urgent")
    write("sub/b.md", "text")
    lexical.add(folder)
    assert [(source.collection, source.tags) for source in lexical.files()] == [("work", ["urgent"])] * 2


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_link_is_its_own_source_and_uncovers_nothing_hidden(lexical, write, folder):
    (folder / "link.md").symlink_to(write("real.md", "text"))
    (folder / "env.md").symlink_to(write(".env", "KEY=1"))
    lexical.add(folder)
    lexical.remove(folder / "link.md")
    assert [source.name for source in lexical.files()] == ["real.md"]


@pytest.mark.parametrize("name", ["~$a.docx", "a\0b", "x" * 300])
def test_an_odd_name_is_only_not_found(lexical, name):
    for attempt in (lexical.remove, lexical.show):
        with pytest.raises(TedderError, match="No source is named"):
            attempt(name)
