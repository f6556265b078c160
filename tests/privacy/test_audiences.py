"""Who may see a file is recorded, and no sync widens it."""

import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
from conftest import NO_MODELS
from leftovers import leftovers

from tedder import Tedder

PAY = "name,grade,salary\nImre,three,61200\nOla,four,74900\nPia,two,48300\nRui,five,90100\n"
LUNCH = "Lunch is served at noon in the yard."


def seen(tedder, user="bo", channel=None):
    return sorted(source.name for source in tedder.as_user(user, channel).files())


@pytest.fixture
def office(lexical, write, folder):
    write("lunch.md", LUNCH)
    write("hr/pay.csv", PAY)
    lexical.add(folder / "hr", private=True, tags="people")
    lexical.add(folder)
    return lexical


@pytest.mark.parametrize("who", ["ada", "bo"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_renamed_private_folder_stays_private(office, write, folder, who, is_edited):
    (folder / "hr").rename(folder / "people")
    write("people/reviews.md", "Ola is due a raise.")
    if is_edited:
        write("people/pay.csv", "Nothing is left of the old sheet.")
    office.as_user(who).add(folder)
    assert seen(office) == ["lunch.md"]
    own = [(Path(each.location).parent.name, each.name, each.tags) for each in office.files(tags="people")]
    assert own == [("people", "pay.csv", ["people"]), ("people", "reviews.md", ["people"])]


@pytest.mark.parametrize("text", [PAY, PAY + "Sol,one,39000\n"])
@pytest.mark.parametrize("name", ["renamed.csv", "lunch.md"])
def test_a_private_file_stays_private_under_any_name(office, write, folder, name, text):
    if (name, text) == ("lunch.md", PAY + "Sol,one,39000\n"):
        name = "sub/lunch.md"
    (folder / "hr/pay.csv").unlink()
    write(name, text)
    office.as_user("bo").add(folder)
    assert not office.as_user("bo").search("Imre") and office.search("Imre")[0].source == str(folder / name)


def test_a_private_file_among_the_teams_is_renamed(lexical, write, folder):
    write("lunch.md", LUNCH)
    lexical.add(write("pay.csv", PAY), private=True)
    lexical.add(folder)
    (folder / "pay.csv").rename(folder / "wages.csv")
    report = lexical.add(folder)
    assert (report.removed, report.added) == ([str(folder / "pay.csv")], [str(folder / "wages.csv")])
    assert (seen(lexical), seen(lexical, "ada")) == (["lunch.md"], ["lunch.md", "wages.csv"])
    assert [table.name for table in lexical.tables()] == ["wages"]


@pytest.mark.parametrize("name", ["hr", "people"])
def test_a_private_folder_that_is_absent_for_a_sync_comes_back_private(office, folder, tmp_path, name):
    office.rename_field("pay", "salary", "wage")
    office.tag("pay.csv", add="yearly")
    shutil.move(folder / "hr", tmp_path / "away")
    assert office.add(folder).removed == [str(folder / "hr/pay.csv")] and not leftovers(office, "Imre", "61200")
    shutil.copytree(tmp_path / "away", folder / name)
    office.as_user("bo").add(folder)
    assert seen(office) == ["lunch.md"] and "yearly" in office.files(within="pay.csv")[0].tags
    assert office.sql("select max(wage) from pay").rows == [(90100,)]


def test_a_copy_of_a_private_file_is_private_until_it_is_shared(office, folder):
    shutil.copytree(folder / "hr", folder / "backup")
    assert "--share" in office.add(folder).notes[0] and seen(office) == ["lunch.md"]
    office.add(folder / "backup/pay.csv", share=True)
    office.add(folder)
    assert [each.location for each in office.as_user("bo").files(within="pay.csv")] == [str(folder / "backup/pay.csv")]


def test_another_users_sync_keeps_private_files_in_step_and_names_none(office, write, folder):
    write("hr/new.md", "Pia leaves in May.")
    for place in (folder, folder / "hr", folder / "hr/new.md"):
        assert "new.md" not in str(office.as_user("bo").add(place))
    assert (seen(office), seen(office, "ada")) == (["lunch.md"], ["lunch.md", "new.md", "pay.csv"])


def test_neither_a_channel_nor_a_question_takes_in_a_private_subfolder(office, folder):
    office.as_user("ada", "ops").add(folder)
    office.as_user("bo").add(folder, private=True)
    office.as_user("cy").ask("What is Imre's salary?", folder)
    assert "pay.csv" not in [*seen(office), *seen(office, "cy"), *seen(office, "ada", "ops")]


@pytest.mark.parametrize("name", ["pay.csv", "menu.md"])
def test_adding_a_team_folder_for_a_channel_publishes_no_file_that_was_moved_there(office, write, folder, name):
    office.add(write("canteen/menu.md", "Soup on Mondays.").parent)
    (folder / "hr/pay.csv").replace(folder / "canteen" / name)
    office.as_user("bo", "ops").add(folder / "canteen")
    assert not office.as_user("bo").search("Imre")


def test_a_channels_folder_is_not_published_with_its_parent(lexical, write, folder):
    write("lunch.md", LUNCH)
    write("hr/pay.csv", PAY)
    lexical.as_user("ada", "hr").add(folder / "hr")
    write("hr/new.md", "Pia leaves in May.")
    lexical.add(folder)
    assert (seen(lexical, "ada"), seen(lexical, "bo", "hr")) == (["lunch.md"], ["lunch.md", "new.md", "pay.csv"])


def test_a_removed_private_folder_is_shared_only_by_naming_it(office, folder):
    office.remove(folder / "hr")
    assert [Path(each.source).name for each in office.add(folder).skipped] == ["pay.csv"]
    assert seen(office, "ada") == ["lunch.md"]
    office.add(folder / "hr")
    assert seen(office) == ["lunch.md", "pay.csv"]


def test_share_gives_a_folder_to_the_team_with_its_later_files(office, write, folder):
    office.add(folder / "hr", share=True)
    write("hr/new.md", "Pia leaves in May.")
    office.add(folder)
    assert seen(office) == ["lunch.md", "new.md", "pay.csv"] and len(office.files(tags="people")) == 2


def test_a_file_moved_into_a_private_folder_leaves_the_team(office, folder):
    (folder / "lunch.md").rename(folder / "hr/lunch.md")
    office.add(folder)
    assert (seen(office), seen(office, "ada")) == ([], ["lunch.md", "pay.csv"])


def test_an_empty_mount_point_loses_nothing(office, folder, tmp_path):
    folder.rename(tmp_path / "drive")
    folder.mkdir()
    report = office.add(folder)
    assert report.removed == [] and "unmounted" in report.failed[0].reason and len(office.files()) == 2
    folder.rmdir()
    (tmp_path / "drive").rename(folder)
    assert len(office.add(folder).unchanged) == 2 and seen(office) == ["lunch.md"]


def test_a_private_drive_that_is_unmounted_beneath_a_folder_loses_nothing(office, folder, tmp_path):
    (folder / "hr").rename(tmp_path / "drive")
    (folder / "hr").mkdir()
    assert [each.source for each in office.add(folder).failed] == [str(folder / "hr")] and len(office.files()) == 2


def test_a_renamed_folder_is_counted_once(lexical, write, folder):
    write("old/pay.csv", PAY)
    write("old/lunch.md", LUNCH)
    write("old/gone.md", "The crane is rusty.")
    lexical.add(folder / "old", tags="office", collection="work")
    assert lexical.sql("select count(*) from pay").rows == [(4,)]
    (folder / "old").rename(folder / "new")
    (folder / "new/gone.md").unlink()
    write("new/lunch.md", "Lunch is at one.")
    write("new/more.md", "Seals visit.")
    lexical.add(folder / "new")
    expected = [(str(folder / "new" / name), ["office"], "work") for name in ("lunch.md", "more.md", "pay.csv")]
    assert [(each.location, each.tags, each.collection) for each in lexical.files()] == expected
    assert lexical.sql("select count(*), min(_source) from pay").rows == [(4, str(folder / "new/pay.csv"))]


def test_one_file_in_common_does_not_make_a_missing_folder_a_renamed_one(lexical, write, folder, tmp_path):
    for name in ("a/licence.md", "b/licence.md"):
        write(name, "Anyone may copy this.")
    for name in ("one", "two"):
        write(f"a/{name}.md", f"Chapter {name}.")
    lexical.add(folder / "a")
    (folder / "a").rename(tmp_path / "drive")
    lexical.add(folder / "b")
    assert seen(lexical) == ["licence.md", "one.md", "two.md"]


def test_a_folders_tag_goes_to_its_later_files(office, write, folder):
    office.tag(folder / "hr", add="staff", remove="people")
    write("hr/new.md", "Pia leaves in May.")
    office.add(folder)
    assert [each.tags for each in office.files(within=folder / "hr")] == [["staff"]] * 2


def test_a_crawl_does_not_publish_a_private_page(lexical, site):
    site.pages |= {"/": "<p>Welcome. <a href='/pay'>Pay</a></p>", "/pay": "<p>Imre earns 61,200.</p>"}
    lexical.add(f"{site.url}/pay", private=True)
    lexical.as_user("bo").add(site.url, crawl=True)
    assert [each.location for each in lexical.as_user("bo").files()] == [f"{site.url}/"]


SECRETS = (
    "id_rsa a.pem tls.key credentials.json prod.env terraform.tfstate terraform.tfstate.backup tedder.toml".split()
)


def test_secrets_are_skipped_and_named(lexical, write, folder):
    for name in [*SECRETS, "venv/pyvenv.cfg", "venv/lib/a.txt", "mine.md"]:
        write(name, "hunter2")
    write("deploy", "-----BEGIN OPENSSH PRIVATE KEY-----\n" + "b3BlbnNzaC1rZXk" * 5 + "\nhunter2")
    write(".git/info/exclude", "mine.md\n")
    write("keys.md", "A key starts with -----BEGIN RSA PRIVATE KEY----- and is kept in the safe.")
    write("environment.md", "We recycle.")
    report = lexical.add(folder)
    assert sorted(Path(each.source).name for each in report.skipped) == sorted([*SECRETS, "venv", "mine.md", "deploy"])
    assert seen(lexical) == ["environment.md", "keys.md"] and not leftovers(lexical, "hunter2")
    lexical.add(folder / "prod.env")
    assert len(lexical.add(folder).skipped) == len(report.skipped) - 1 and "prod.env" in seen(lexical)


def test_the_command_names_what_it_skips_and_fails_on_an_empty_mount(no_models, command, write, folder):
    for name in ("a.md", "b.md", "id_rsa"):
        write(name, f"About {name}.")
    assert "id_rsa: It may hold keys" in command("add", folder).stdout
    shutil.rmtree(folder)
    folder.mkdir()
    assert "unmounted" in command("add", folder, status=1).stdout


@pytest.mark.sqlite
@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_only_its_owner_can_read_a_store_or_an_export(tmp_path, lease):
    (home := tmp_path / "open").mkdir(mode=0o755)
    for _ in range(2):
        with Tedder(home, **NO_MODELS) as tedder:
            tedder.add(lease)
            tedder.memory.export(home / "memories.jsonl", overwrite=True)
            tedder.export_store(home / "backup.tedder", overwrite=True)
            assert {stat.S_IMODE(each.stat().st_mode) for each in home.glob("[!.]*")} == {0o600}
        (home / "tedder.db").chmod(0o644)


def test_a_released_home_keeps_its_private_files_private(tmp_path, write, folder):
    """In it, hr is Ada's, ops is a channel's, and the folder around them has been synced for the team."""
    dump = (Path(__file__).parent.parent / "fixtures/format-7-audiences.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(file := tmp_path / "old.db")) as database:
        database.executescript(dump.replace("/srv/docs", folder.as_posix()))
    write("lunch.md", LUNCH)
    write("people/pay.csv", PAY)
    write("people/new.md", "Pia leaves in May.")
    write("ops/new-rota.md", "Rui is on call.")
    with Tedder(tmp_path / "home", user="ada", **NO_MODELS) as tedder:
        tedder.import_store(file)
        assert (seen(tedder), seen(tedder, "ada")) == (["lunch.md"], ["lunch.md", "pay.csv"])
        assert not leftovers(tedder, "quokka"), "It was removed before the upgrade."
        assert "noon" in tedder.trace().reply and not tedder.trace().is_stripped
        tedder.as_user("bo").add(folder)
        assert (seen(tedder), seen(tedder, "ada")) == (["lunch.md"], ["lunch.md", "new.md", "pay.csv"])
        assert seen(tedder, "bo", "ops") == ["lunch.md", "new-rota.md"]
        assert tedder.sql("select max(wage) from pay").rows == [(90100,)]
        tedder.remove(folder)
        assert not leftovers(tedder, "in the yard", "61200")
