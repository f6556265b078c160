"""Archives and images in a sync."""

import io
import tarfile
import zipfile

import numpy as np
import pytest
from documents.samples import email, outline, read, zipped
from PIL import Image, ImageDraw

from tedder import Tedder

KEY = "-----BEGIN PRIVATE KEY-----\n" + "A" * 64


def tarred(parts, mode="w:gz"):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode) as archive:
        for name, content in parts.items():
            entry, data = tarfile.TarInfo(name), content.encode() if isinstance(content, str) else content
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def within(folder, sources):
    return sorted(getattr(each, "source", each).removeprefix(f"{folder}/") for each in sources)


@pytest.mark.parametrize(
    ("name", "pack"), [("a.zip", zipped), ("a.tgz", tarred), ("a.tar", lambda it: tarred(it, "w"))]
)
def test_members_are_sources(lexical, write, folder, name, pack):
    parts = {"../up.md": "Gulls nest here.", "old.zip": zipped({"x/crane.txt": "Rusty."}), "bad.pdf": "%PDF-1.4"}
    write(name, pack(parts))
    report = lexical.add(folder)
    assert within(folder / name, report.added) == ["old.zip/x/crane.txt", "up.md"]
    assert within(folder / name, report.failed) == ["bad.pdf"]
    write(name, pack({"../up.md": "Gulls nest here.", "new.md": "Seals visit."}))
    assert lexical.add(folder).counts() == {"added": 1, "updated": 0, "unchanged": 1, "removed": 2, "failed": 0}
    assert within(folder / name, lexical.add(folder / name / "up.md").unchanged) == ["up.md"]
    assert len(lexical.remove(name)) == 2


def test_tables_in_an_archive_are_one_and_cite_their_member(lexical, write):
    rows = "day,kilos\n2024-{0}-01,2\n2024-{0}-02,3\n".format
    archive = write("hay.zip", zipped({"hay-01.csv": rows("01"), "hay-02.csv": rows("02")}))
    answer = lexical.ask("What is the total of kilos?", archive)
    assert (answer.value, answer.citations[0].source, answer.citations[0].line) == (10, f"{archive}/hay-01.csv", 2)


def test_rows_that_an_attached_archive_repeats_are_in_doubt(lexical):
    parts = {"a.csv": "crop,kilos\nHay,2\nRye,3\n", "b.csv": "crop,kilos\nRye,3\nOats,4\n"}
    lexical.attach("crops.zip", zipped(parts))
    assert "counted twice" in str(lexical.ask("What is the total of kilos?").doubts)


def test_secrets_in_an_archive_are_skipped_and_named(lexical, write):
    secrets = {"a/.env": "A=1", "a/credentials.json": "{}", "a/deploy.txt": KEY, "a/local.py": "A = 1"}
    litter = {"a/env/pyvenv.cfg": "", "a/env/lib.py": "A = 1", "__MACOSX/._a": "x", "a/.gitignore": "local.py"}
    archive = write("a.zip", data := zipped({"a/notes.md": "Hay."} | secrets | litter))
    report = lexical.add(archive)
    assert within(archive, report.added) == ["a/notes.md"]
    assert within(archive, report.skipped) == sorted([*secrets, "a/env", "a/.gitignore"])
    message = email("Files", "Here.")
    message.add_attachment(data, "application", "zip", filename="a.zip")
    document = read(message.as_bytes(), "a.eml")
    assert outline(document)[-2:] == ["### a/notes.md", "Hay."]
    assert len(document.warnings) == 6


@pytest.mark.parametrize(("name", "pack"), [("a.zip", zipped), ("a.tar.gz", tarred)])
def test_an_archive_past_the_limit_fails_and_keeps_what_it_had(tmp_path, write, name, pack):
    with Tedder(tmp_path / "home", max_unpacked_mb=1, embed_on_add=0) as tedder:
        tedder.add(archive := write(name, pack({"a.md": "Hay."})))
        write(name, pack({"a.md": "Hay.", "b.txt": "a" * 2_000_000}))
        assert "max_unpacked_mb" in tedder.add(archive).failed[0].reason
        assert [each.state for each in tedder.files()] == ["failed", "stale"]


def test_a_locked_member_is_named(lexical, write):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("pay.txt", "Hay")
        archive.getinfo("pay.txt").flag_bits |= 1
    (problem,) = lexical.add(write("a.zip", buffer.getvalue())).failed
    assert problem.source.endswith("pay.txt") and "password" in problem.reason


def test_a_private_archive_stays_private_when_it_moves_or_grows(lexical, write, folder):
    archive = write("a.zip", zipped({"a.md": "The safe code is 4471."}))
    lexical.add(archive, private=True)
    archive.rename(folder / "b.zip")
    lexical.add(folder)
    write("b.zip", zipped({"a.md": "The safe code is 4471.", "b.md": "The gate code is 9."}))
    lexical.as_user("eve").add(folder)
    assert within(folder, (each.location for each in lexical.files())) == ["b.zip/a.md", "b.zip/b.md"]
    assert lexical.as_user("eve").files() == []


def picture(text=None):
    image = Image.fromarray(np.random.default_rng(1).integers(0, 200, (240, 640, 3), np.uint8))
    if text:
        ImageDraw.Draw(image := Image.new("RGB", image.size, "white")).text((20, 90), text, "black", font_size=36)
    image.save(buffer := io.BytesIO(), "JPEG")
    return buffer.getvalue()


def test_a_folder_reads_its_scans_and_names_its_photos(lexical, write, folder):
    write("bills/hay.jpg", picture("The hay costs 45 pounds."))
    write("logo.jpg", picture())
    for number in range(31):
        write(f"holiday/{number}.jpg", b"never opened")
    report = lexical.add(folder)
    assert (within(folder, report.added), report.failed) == (["bills/hay.jpg"], [])
    assert within(folder, report.skipped) == ["holiday", "logo.jpg"]
    assert "31 images" in report.skipped[0].reason and "max_pictures" in report.skipped[0].reason
    assert "31 images" in lexical.ask("Where was the holiday?", folder).notes[0]
    assert "45 pounds" in lexical.search("hay")[0].text
