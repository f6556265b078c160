import pytest

from tedder import TedderError


@pytest.fixture
def home(lexical, write):
    lexical.add(write("team.md", "The team code is heron."))
    lexical.add(write("ada.md", "Ada's code is maple."), private=True)
    lexical.as_user("bo", "ops").add(write("ops.md", "The ops code is quartz."))
    return lexical


@pytest.mark.parametrize(
    ("user", "channel", "visible"),
    [
        ("ada", None, {"team.md", "ada.md"}),
        ("bo", None, {"team.md"}),
        ("ada", "ops", {"team.md", "ops.md"}),
        ("bo", "ada", {"team.md"}),
        ("team", None, {"team.md"}),
    ],
)
def test_each_request_sees_its_own_and_the_teams(home, folder, user, channel, visible):
    tedder = home.as_user(user, channel)
    assert {source.name for source in tedder.files()} == visible
    assert {match.source for match in tedder.search("code")} == {str(folder / name) for name in visible}


def test_a_private_source_cannot_be_reached_by_name(home):
    bo = home.as_user("bo")
    for attempt in (bo.remove, bo.show, lambda name: bo.tag(name, add="x"), lambda name: bo.ask("code", within=name)):
        with pytest.raises(TedderError, match=r"ada\.md"):
            attempt("ada.md")


def test_private_words_do_not_mend_another_users_typo(home):
    bo = home.as_user("bo")
    assert "'mapl'" in str(home.trace(home.search("mpale").trace).steps)
    assert "'mapl'" not in str(bo.trace(bo.search("mpale").trace).steps)


def test_syncing_a_private_file_again_does_not_share_it(home, folder):
    home.ask("What is the code?", folder / "ada.md")
    home.add(folder / "ada.md")
    assert [source.name for source in home.as_user("bo").files()] == ["team.md"]


def test_a_trace_is_seen_only_where_it_was_made(home):
    private, shared = home.ask("code").trace, home.as_user("ada", "ops").ask("code").trace
    assert home.as_user("bo", "ops").trace(shared).question == "code"
    for tedder, trace in ((home.as_user("bo"), private), (home.as_user("ada", "ops"), private), (home, shared)):
        with pytest.raises(TedderError, match="no trace"):
            tedder.trace(trace)


def test_syncing_the_folder_around_a_private_one_does_not_share_it(lexical, write, folder):
    write("private/safe.md", "The safe code is maple.")
    lexical.add(folder / "private", private=True)
    write("lunch.md", "Lunch is at noon.")
    lexical.add(folder, collection="all")
    write("private/new.md", "The new code is quartz.")
    lexical.add(folder)
    assert [source.name for source in lexical.as_user("bo").files()] == ["lunch.md"]


def test_the_paths_of_a_question_are_the_askers_until_they_are_added(lexical, write):
    path, bo = write("a.md", "The code is maple."), lexical.as_user("bo")
    lexical.ask("code", path)
    assert (len(lexical.files()), bo.files()) == (1, [])
    assert lexical.add(path).unchanged == [str(path)]
    assert (
        [source.collection for source in lexical.files()] == [source.collection for source in bo.files()] == ["default"]
    )


def test_private_takes_a_shared_file_back(home, folder):
    home.add(folder / "team.md", private=True)
    assert (len(home.files()), home.as_user("bo").files()) == (2, [])
