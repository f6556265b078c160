import pytest

from tedder import TedderError
from tedder.core.settings import Settings


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_arguments_beat_variables_beat_the_folders_file_beats_the_homes(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "tedder.toml").write_text("max_pages = 1\nmax_nesting = 1\nmax_file_mb = 1\nfetch_seconds = 1")
    (tmp_path / "tedder.toml").write_text("home = 'data'\nmax_nesting = 2\nmax_file_mb = 2\nfetch_seconds = 2")
    monkeypatch.delenv("TEDDER_HOME")
    monkeypatch.setenv("TEDDER_MAX_FILE_MB", "3")
    monkeypatch.setenv("TEDDER_FETCH_SECONDS", "3")
    settings = Settings.load(fetch_seconds=4, max_pages=None)
    assert (settings.max_pages, settings.max_nesting, settings.max_file_mb, settings.fetch_seconds) == (1, 2, 3, 4)
    assert settings.home == tmp_path / "data" and not settings.cache.is_relative_to(settings.home)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max_page = 3", "Did you mean max_pages"),
        ("max_pages = -3", "whole number"),
        ("offline = 'perhaps'", "true or false"),
        ("max_pages = ", "Correct or delete"),
        ("model = 'gpt-4o'", "openai:NAME or anthropic:NAME or ollama:NAME"),
        ("remote_embedder = 'anthropic:x'", "must be openai:NAME or ollama:NAME"),
        ("max_cost = nan", "a number from 0, or none"),
        ("daily_cost = -1", "a number from 0"),
        ("request_seconds = 0", "Give more"),
    ],
)
def test_a_wrong_setting_is_named_with_its_fix(tmp_path, text, message):
    (tmp_path / "tedder.toml").write_text(text)
    with pytest.raises(TedderError, match=message):
        Settings.load()
