"""The manual's examples run, and its tables match the code."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest

from tedder.core.settings import Settings

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/tools.md"])
def test_python_examples_print_what_their_comments_say(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("TEDDER_HOME", str(tmp_path))
    (code,) = blocks(page, "python")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


def test_the_first_command_prints_what_the_readme_shows(command):
    shown = re.search(r"```\n\n```\n(.*?)How:", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    arguments = shlex.split(blocks("README.md", "sh")[0])[2:]
    assert command(*arguments, cwd=ROOT).stdout.replace("\\", "/").startswith(shown)


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/asking.md",
        "docs/counting.md",
        "docs/tables.md",
        "docs/sources.md",
        "docs/settings.md",
        "docs/budgets.md",
        "docs/memory.md",
        "docs/tools.md",
        "docs/schedules.md",
    ],
)
def test_shell_examples_succeed(page, no_models, command):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("tedder ")]
    lines = [line for line in lines if not line.startswith("tedder eval")]  # .ci/run has these, with the models.
    assert lines
    for line in lines:
        assert command(*shlex.split(line, comments=True)[1:], cwd=ROOT).stdout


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
