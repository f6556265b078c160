"""Questions about versions."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tedder import Tedder
from tedder.text.versions import release_titled

RELEASES = [
    ("1.10.2", "2025-06-01", "Add a `--dry` flag to `sieve sort`", "Keep the order of equal grains"),
    ("1.10.0", "2025-04-11", "Add `sieve sort`", "Stop a crash on empty trays"),
    ("1.9.0", "2025-02-03", "Add coloured output", "Close the lid on exit"),
    ("1.2.10", "2024-03-09", "Read mesh sizes in microns", "Count the last grain"),
]


def markdown():
    sections = (f"## [{v}] - {day}\n\n### Added\n\n- {new}\n\n### Fixed\n\n- {fix}\n" for v, day, new, fix in RELEASES)
    return "CHANGELOG.md", "# Changelog\n\n## 2.0.0rc1\n\n- Try a new engine\n\n" + "\n".join(sections)


def plain():
    parts = (f"Changes in version {v} ({day})\n\nNew:\n* {new}\n\nFixes:\n* {fix}\n" for v, day, new, fix in RELEASES)
    return "NEWS", "\n".join(parts)


def html():
    sections = (
        f"<h2>Sieve {v}</h2><p>Released on {day}.</p>"
        f"<h3>Features</h3><ul><li>{new}</ul><h3>Bug fixes</h3><ul><li>{fix}</ul>"
        for v, day, new, fix in RELEASES
    )
    return "release-notes.html", f"<html><body><h1>Release notes</h1>{''.join(sections)}</body></html>"


@pytest.fixture(scope="module", params=[markdown, plain, html])
def sieve(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sieve")
    name, text = request.param()
    (folder / name).write_text(text)
    with Tedder(folder / "home", memory=False) as tedder:
        tedder.add(folder / name)
        yield tedder


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What's the latest version?", "1.10.2"),
        ("When was 1.2.10 released?", "2024-03-09"),
        ("When did the latest release come out?", "2025-06-01"),
        ("Which version added sieve sort?", "1.10.0"),
        ("In which release was the crash on empty trays fixed?", "1.10.0"),
    ],
)
def test_values(sieve, question, value):
    assert sieve.ask(question).value == value


@pytest.mark.parametrize(
    ("question", "said", "unsaid"),
    [
        ("What is new in 1.10.2?", ["--dry", "equal grains"], ["microns", "crash"]),
        ("What is new in version 1.2.10?", ["microns"], ["--dry"]),
        ("Which bugs were fixed in 1.9?", ["Close the lid"], ["coloured"]),
        ("What changed in the latest release?", ["--dry"], ["engine"]),
        ("What changed between 1.2.10 and 1.10.0?", ["coloured", "crash"], ["microns", "--dry"]),
        ("What has changed since 1.9.0?", ["crash", "--dry"], ["coloured"]),
    ],
)
def test_changes(sieve, question, said, unsaid):
    answer = sieve.ask(question)
    assert all(each in answer.answer for each in said) and not any(each in answer.answer for each in unsaid)
    assert answer.citations


def test_a_version_that_is_not_there_is_declined_with_the_closest(sieve):
    answer = sieve.ask("What is new in 1.9.4?")
    assert answer.status == "not_found" and "1.9.0" in answer.answer and "coloured" not in answer.answer


def test_a_follow_up_takes_another_version(sieve):
    chat = sieve.chat()
    chat.ask("What is new in 1.10.2?")
    assert "coloured" in chat.ask("And in 1.9.0?").answer
    assert chat.ask("When was it released?").value == "2025-02-03"


def test_among_projects_one_must_be_named(tedder, write, folder):
    write("sieve/CHANGELOG.md", markdown()[1])
    write("ladle/CHANGELOG.md", "# Changelog\n\n## 4.1.0\n\n- Pour faster\n\n## 4.0.0\n\n- Pour\n")
    tedder.add(folder)
    chat = tedder.chat()
    assert chat.ask("What is the latest version?").status == "ambiguous"
    assert chat.ask("ladle").value == "4.1.0"
    assert tedder.ask("What is the latest version of sieve?").value == "1.10.2"


@pytest.mark.parametrize("title", ["2.2 Late payment", "Upgrading from 1.1", "03.04.2024", "Support for Python 3.9"])
def test_titles_of_no_release(title):
    assert release_titled(title) is None


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.integers(0, 30)] * 3), min_size=2, max_size=6, unique=True))
def test_releases_are_ordered_by_their_numbers(versions):
    releases = [release_titled("Version {}.{}.{}".format(*each)) for each in versions]
    assert [each.version for each in sorted(releases, key=lambda each: each.order)] == sorted(versions)
