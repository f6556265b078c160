"""The manual's examples run, and its tables match the code."""

import re
import shlex
import shutil
import sys
from dataclasses import fields
from doctest import ELLIPSIS, NORMALIZE_WHITESPACE, OutputChecker
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer
import yaml
from stores import SERVER, needs_postgres, variables_for
from typer.testing import CliRunner

from tedder import Tedder
from tedder.cli import app
from tedder.core.settings import Settings
from tedder.documents import read_document, readers
from tedder.evals.suites.suite import Suite

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *(f"docs/{path.name}" for path in sorted((ROOT / "docs").glob("*.md")))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/tools.md", "docs/formats.md", "docs/architecture.md"]
)
def test_python_examples_print_what_their_comments_say(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "clone/examples").parent)
    monkeypatch.setenv("TEDDER_HOME", str(tmp_path))
    (code,) = blocks(page, "python")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


def test_the_first_commands_print_what_the_readme_shows(command):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    count = re.search(r"python run.py (ask .*?)\n```\n\n```\n(.*?)```", readme, re.DOTALL)
    how_to = re.search(r"````console\n\$ tedder (.*?)\n(.*?)````", readme, re.DOTALL)
    for line, shown in (count.groups(), how_to.groups()):
        printed = command(*shlex.split(line), cwd=ROOT).stdout.replace("\\", "/")
        assert OutputChecker().check_output(shown, printed, ELLIPSIS | NORMALIZE_WHITESPACE), printed


@pytest.mark.parametrize("page", ["README.md", "docs/settings.md", "docs/budgets.md"])
def test_shell_examples_succeed(page, no_models, command):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("tedder ")]
    lines = [line for line in lines if not line.startswith("tedder eval")]  # .ci/run has these, with the models.
    assert lines
    for line in lines:
        assert command(*shlex.split(line, comments=True)[1:], cwd=ROOT).stdout


def transcript(page):
    """Each command of a page, in order, with what it is shown to print."""
    for kind, block in re.findall(r"```(sh|console)\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL):
        if kind == "sh":
            yield from ((line, "...") for line in block.splitlines())
        else:
            yield from (each.split("\n", 1) for each in re.split(r"^\$ ", block, flags=re.M)[1:])


@pytest.mark.parametrize("name", "asking counting statements tables sources formats memory tools schedules".split())
def test_commands_print_what_the_page_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "clone/examples").parent)
    variables = variables_for(tmp_path / "home") | {"TEDDER_EMBED_ON_ADD": "0", "COLUMNS": "110"}
    for line, shown in transcript(f"docs/{name}.md"):
        program, *arguments = shlex.split(line, comments=True)
        if program == "cat":
            Path(*arguments).write_text(shown, encoding="utf-8")
            continue
        result = CliRunner().invoke(app, arguments, env=variables, catch_exceptions=False)
        shown = re.sub(r"(?<=Confidence: )\d+|(?<=tedder trace )\w+", "...", shown)
        printed = result.stdout.replace("\\", "/")
        assert result.exit_code == 0 and printed
        assert OutputChecker().check_output(shown, printed, ELLIPSIS | NORMALIZE_WHITESPACE), f"$ {line}\n{printed}"


def test_every_setting_is_documented_with_its_default():
    rows = dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", (ROOT / "docs/settings.md").read_text(encoding="utf-8"), re.M))
    assert rows.keys() == {setting.name for setting in fields(Settings)}
    for setting in fields(Settings):
        if rows[setting.name].startswith("`"):
            assert rows[setting.name].strip("`").lower() == str(setting.default).lower()


def test_the_pytest_example_passes(tmp_path):
    (code,) = blocks("docs/gates.md", "python")
    exec(code, names := {})
    names["test_it_has_not_got_worse"](tmp_path)
    assert (tmp_path / "tedder.db").exists()


def commands_in(page):
    """The arguments of each `tedder` line, whether or not it could run here."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    lines += [line for block in blocks(page, "console") for line in re.findall(r"^\$ (.*)", block, re.M)]
    split = (shlex.split(re.sub(r" [|>] .*", "", line), comments=True) for line in lines)
    return [words[words.index("tedder") + 1 :] for words in split if "tedder" in words[:2]]


@pytest.mark.parametrize("page", PAGES)
def test_every_command_has_its_flags_every_setting_loads_and_every_link_leads_somewhere(page, tmp_path):
    for words in commands_in(page):
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert command.make_context("tedder", words)
    for block in blocks(page, "toml"):
        (tmp_path / "tedder.toml").write_text(block, encoding="utf-8")
        assert Settings.load(home=tmp_path) != Settings(home=tmp_path)
    assert all(map(yaml.safe_load, blocks(page, "yaml")))
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text(encoding="utf-8")):
        target = (ROOT / page).parent / name if name else ROOT / page
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M) if anchor else []
        assert target.exists() and anchor in [
            "",
            *(re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings),
        ]


def test_the_gate_and_the_backup_go_as_shown(command, no_models, tmp_path):
    for folder in ("evals", "examples"):
        clone = shutil.copytree(ROOT / folder, tmp_path / "clone" / folder).parent
    (backup,), (restoring,) = (
        [each for each in commands_in("docs/postgres.md") if verb in each] for verb in ("export", "import")
    )
    steps = zip(commands_in("docs/gates.md"), (0, 0, 1, 1), strict=False)
    *_, gated = [command(*words, cwd=clone, status=status).stdout for words, status in steps]
    shown = re.search(r"gate\.md\n(.*?)  \.\.\.", blocks("docs/gates.md", "console")[0], re.DOTALL)[1]
    assert gated.startswith(shown) and "regression" in (clone / "gate.md").read_text(encoding="utf-8").lower()
    command(*backup, cwd=clone)
    command.home = command.home.with_name("other")
    assert "eval runs 2" in command(*restoring, cwd=clone).stdout


def test_the_suites_examples_are_read(write):
    write("issues.jsonl", '{"id": "7", "owner": "ada"}'), write("src/mill.py", "print(1)")
    suite = Suite.read(write("suite.yaml", "".join(blocks("docs/suites.md", "yaml"))))
    assert [case.question for case in suite.cases[2:]] == ["Who owns issue 7?", "What does mill.py do?"]
    assert (len(suite.cases[0].history), len(suite.cases[1].turns)) == (1, 3)
    assert list(suite.targets) == ["staging", "terse", "wide"]


def test_the_checks_example_judges(evals):
    exec(*blocks("docs/checks.md", "python"), names := {})
    cases = [{"question": text, "expected": "rye"} for text in ("rye", "a loaf of dark rye")]
    run = evals.run(cases, lambda question: question, checks=names["is_brief"])
    assert [each.status for each in run.results] == ["passed", "failed"]


def test_the_readers_example_reads(monkeypatch, tmp_path):
    monkeypatch.setenv("TEDDER_HOME", str(tmp_path))
    exec(*blocks("docs/architecture.md", "python"), names := {})
    entry = re.search(r'`("subtitles": .*?)`', (ROOT / "docs/architecture.md").read_text(encoding="utf-8"))[1]
    monkeypatch.setitem(sys.modules, "tedder.documents.subtitles", SimpleNamespace(**names))
    monkeypatch.setattr(readers, "FORMATS", readers.FORMATS | eval(f"{{{entry}}}", vars(readers)))
    monkeypatch.setitem(readers._BY_EXTENSION, "srt", "subtitles")
    (block,) = read_document(b"1\n00:00:01,000 --> 00:00:02,000\nHello.\n", "film.srt").blocks
    assert (block.text, block.line) == ("Hello.", 3)


@needs_postgres
def test_the_set_up_of_postgres_leaves_nothing_to_warn_of(tmp_path):
    from postgres_server import as_superuser, run

    before, after = (
        part.strip().splitlines()
        for part in blocks("docs/postgres.md", "sql")[0].replace("tedder", "mill").split("\\c mill")
    )
    url = re.sub("//.*@", "//mill:choose-one@", SERVER).removesuffix("postgres") + "mill"
    run(SERVER, *before), run(as_superuser(SERVER, url), *after)
    with Tedder(tmp_path, database_url=url) as tedder:
        assert tedder._store.database.weaknesses() == []
