"""Copies of the team's files, archives, and who may correct a table: through the routes that the page calls."""

import io
import zipfile

import pytest
from served import complete, until

from tedder.knowledge.copies import may_be_copies

TRIPS = "trip,hours,rate\n1,2,10\n2,3,10\n3,1,30\n"


class Person:
    def __init__(self, server, **rights):
        self.client = server.client(**rights)
        self.http = server.http(self.client)

    def drop(self, name, content, **options):
        file = self.client.files.create(file=(name, content), purpose="assistants")
        return self.add(file.id, **options)

    def add(self, file_id, **options):
        reply = self.http.post("/api/sources", json={"file_id": file_id, **options})
        until(lambda: not self.http.get("/api/sources").json()["busy"])
        return reply.json()

    def settle(self, dropped, **options):
        (question,) = dropped["questions"]
        return self.add(question["file_id"], replaces=question["rivals"][0]["key"], **options)

    def sources(self):
        return self.http.get("/api/sources").json()["sources"]

    def states(self):
        return sorted((each["name"], each["shared"], each["state"]) for each in self.sources())

    def ask(self, question):
        return complete(self.client, question)


@pytest.fixture
def admin(server):
    """What the team has is removed afterwards, since other tests share the server."""
    yield (admin := Person(server, admin=True))
    for each in admin.sources():
        admin.http.delete(f"/api/sources/{each['key']}").raise_for_status()
    admin.http.close()


@pytest.fixture
def member(server):
    yield (member := Person(server))
    member.http.close()


def zipped(**files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def test_an_edited_copy_of_a_team_file_never_answers_beside_it(server, admin, member, write):
    server.tedder.add(path := write("fees.md", "The mooring fee is 40 pounds."))
    question = "What is the mooring fee?"
    dropped = member.drop("fees (1).md", b"The mooring fee is 55 pounds.")
    assert member.states() == [("fees.md", True, "ready")]
    assert "admin" in member.settle(dropped, shared=True)["error"]["message"]
    member.settle(dropped)
    assert member.states() == [("fees (1).md", False, "ready"), ("fees.md", True, "replaced")]
    assert member.drop("fees (1).md", b"The mooring fee is 60 pounds.")["questions"] == []
    assert "60" in (own := member.ask(question)) and "40" not in own and "40" in admin.ask(question)
    member.http.delete(f"/api/sources/{member.sources()[0]['key']}")
    assert "40" in member.ask(question)

    admin.settle(admin.drop("fees.md", b"The mooring fee is 70 pounds."), shared=True)
    server.tedder.add(write(path.name, "The mooring fee is 45 pounds."))
    assert "70" in (shared := member.ask(question)) and "45" not in shared
    admin.settle(admin.drop("fees v2.md", b"The mooring fee is 80 pounds."), shared=True)
    assert member.states() == [("fees v2.md", True, "ready"), ("fees.md", True, "replaced")]
    assert [each.filename for each in admin.client.files.list()] == ["fees v2.md"]

    member.settle(member.drop("fees v3.md", b"The mooring fee is 90 pounds."))
    admin.drop("fees v2.md", b"The mooring fee is 85 pounds.", shared=True)
    assert [name for name, _, state in member.states() if state == "ready"] == ["fees v3.md"]
    assert [name for name, _, state in admin.states() if state == "ready"] == ["fees v2.md"]


def test_only_who_may_change_a_source_corrects_its_tables_and_corrections_outlast_a_new_version(admin, member):
    key = admin.drop("trips.csv", TRIPS.encode(), shared=True)["key"]
    rename, takings = {"table": "trips", "field": "rate", "name": "price"}, {"term": "takings"}
    admin.http.post("/api/definitions", json=takings | {"meaning": "hours times rate"}).raise_for_status()
    for path, body in [
        ("tables/field", rename),
        ("definitions", takings),
        ("definitions", takings | {"meaning": "hours"}),
    ]:
        assert "only an admin" in member.http.post(f"/api/{path}", json=body).json()["error"]["message"]
    assert "only an admin" in member.ask("Define takings as hours plus rate")
    assert not member.http.get(f"/api/sources/{key}/tables").json()["tables"][0]["changeable"]
    assert [(it["meaning"], it["changeable"]) for it in member.http.get("/api/definitions").json()] == [
        ("hours times rate", False)
    ]

    admin.http.post("/api/tables/field", json=rename).raise_for_status()
    admin.drop("trips.csv", f"{TRIPS}4,1,7\n".encode(), shared=True)
    assert "87" in member.ask("What are the total takings?") and "30" in member.ask("What is the highest price?")
    member.settle(member.drop("trips.csv", f"{TRIPS}4,1,9\n".encode()))
    member.http.post("/api/definitions", json=takings | {"meaning": "hours plus price"}).raise_for_status()
    assert "66" in member.ask("What are the total takings?") and "87" in admin.ask("What are the total takings?")


def test_an_archive_is_its_files_and_a_new_one_replaces_them(member):
    files = {"a/README.md": "The ferry leaves at noon.", "../b/README.md": "The crane lifts nine tonnes."}
    dropped = member.drop("docs.zip", zipped(**files, **{".env": "KEY=1", "empty.txt": "", "old.md": "Old news."}))
    assert [each["path"] for each in dropped["skipped"]] == ["docs.zip/.env", "docs.zip/empty.txt"]
    assert "[1] docs.zip/b/README.md, line 1" in member.ask("What does the crane lift?")
    keys = {each["name"]: each["key"] for each in member.sources()}
    member.drop("docs.zip", zipped(**files | {"a/README.md": "The ferry leaves at one."}))
    now = {each["name"]: each["key"] == keys[each["name"]] for each in member.sources()}
    assert now == {"docs.zip/a/README.md": False, "docs.zip/b/README.md": True}
    assert "error" in member.drop("docs.zip", zipped(**files)[:60])
    assert len(member.sources()) == len(member.client.files.list().data) == 2


def test_a_folder_is_sifted_as_the_command_sifts_it(member):
    paths = ["app/.gitignore", "app/notes.md", "app/build/out.md", "app/.DS_Store", "app/server.pem"]
    found = member.http.post("/api/sources/folder", json={"paths": paths, "ignores": {paths[0]: "build/"}}).json()
    assert found["wanted"] == ["app/notes.md"]
    assert [each["path"] for each in found["skipped"]] == ["app/.gitignore", "app/build", "app/server.pem"]
    key = b"-----BEGIN PRIVATE KEY-----\n" + b"A" * 64
    assert "drop it alone" in member.drop("notes.txt", key, folder="app")["error"]["message"]
    assert member.client.files.list().data == []


@pytest.mark.parametrize(
    ("other", "is_copy"),
    [
        *(
            (each, True)
            for each in ("Sales 2024.CSV", "sales 2024 (2).csv", "Copy of sales 2024.csv", "sales_2024_v3.csv")
        ),
        *((each, False) for each in ("sales 2025.csv", "sales 2025 final.csv", "sales 2024.md", "costs 2024 v2.csv")),
    ],
)
def test_a_copy_is_told_from_another_part_of_a_series(other, is_copy):
    assert may_be_copies("sales 2024.csv", other) is is_copy
