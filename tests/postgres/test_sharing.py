"""What a process does otherwise because others may be on other machines."""

import shutil

import pytest
from conftest import NO_MODELS
from served import Served, until
from stores import needs_postgres

from tedder import Tedder, TedderError

pytestmark = needs_postgres


def test_one_long_source_is_embedded_in_parts_and_each_passage_once(url, tmp_path, write, mock, monkeypatch):
    monkeypatch.setattr("tedder.knowledge.library.PART_PASSAGES", 40)
    remote = {"remote_embedder": "openai:mock", "remote_embedder_url": mock.url + "/v1", "embed_on_add": 0}
    with Tedder(tmp_path, database_url=url, **NO_MODELS, **remote) as tedder:
        tedder.add(file := write("days.md", "".join(f"# Day {n}\n\nIt rained.\n\n" for n in range(100))))
        tedder.add(file)
        assert [job.arguments["start"] for job in tedder.work()] == [0, 40, 80]
        assert tedder.files()[0].embedded == sum(len(body["input"]) for body in mock.bodies) == 100


def test_a_scheduled_sync_leaves_another_machines_files_alone(url, tmp_path, lease, write):
    with Tedder(tmp_path / "home", database_url=url, **NO_MODELS) as tedder:
        tedder.add(lease, (folder := write("notes/a.txt", "The gate is blue.").parent))
        shutil.rmtree(lease.parent)
        folder.mkdir(parents=True)
        tedder.schedule.add("in 1 second", kind="sync")
        until(lambda: list(tedder.work()))
        assert len(tedder.files()) == tedder.schedule.history()[0].output.count("not on this worker's machine") == 2


def test_a_server_leaves_reflection_to_a_job(url, tmp_path, mock):
    mock.script = ["[]"]
    with Served(tmp_path, database_url=url, model="openai:mock", base_url=mock.url + "/v1") as server:
        server.client("ada").responses.create(model="tedder", input="I live in Lima.")
        until(lambda: [job.state for job in server.tedder.as_user("ada").jobs()] == ["done"])
        assert "usage" in [step["name"] for step in server.tedder.as_user("ada").trace().steps]


def test_an_attachment_is_kept_in_the_store_and_replaced_only_by_a_readable_one(url, tmp_path):
    with Tedder(tmp_path, database_url=url, **NO_MODELS) as tedder:
        tedder.attach("key.txt", b"The key is in the shed.")
        tedder.attach("key.txt", b"The key is in the barn.")
        with pytest.raises(TedderError):
            tedder.attach("key.txt", bytes(range(256)))
        assert [match.text for match in tedder.search("key")] == ["The key is in the barn."]
        assert [b"".join(tedder.objects.read_bytes(each)) for each in tedder.objects.all("file")] == [
            b"The key is in the barn."
        ]
        assert not tedder.as_user("bo").files()
