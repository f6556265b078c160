"""At a release, this makes a used home for ``fixtures/homes``: ``python tests/used_home.py /srv/bakery``.

The folder must be new. Its path is stored, so choose one that says nothing of your machine.
"""

import gzip
import shutil
import sqlite3
import sys
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from chatting import Chat
from mock_models import MockModel
from served import BOATS, Served, respond, search_in, store_with

from tedder import Evals, Tedder

ROOT = Path(__file__).parent.parent
WEIGHINGS = 10_500
"""Enough rows to be stored by column."""
HAMPERS = "How many hampers did customers in Leeds order?"


def use_files(ada, folder):
    shutil.copytree(ROOT / "examples", folder)
    rows = (f"{n},{'ABC'[n % 3]},{800 + n % 50}\n" for n in range(1, WEIGHINGS + 1))
    (folder / "weighings.csv").write_text("loaf,scale,grams\n" + "".join(rows))
    ada.add(folder, tags=["bakery"])
    ada.embed()
    ada.define("takings", "price times quantity")
    ada.ask("How much is the rent?")


def use_memory(ada):
    for said in ("I live in Oslo.", "I moved to Lima.", "Remind me on Mondays at nine to oil the mixer"):
        ada.ask(said)
    ada.todos.add("order flour")
    ada.use("database", statement="create table sacks as select 7 as n")
    ada.as_user("bo", "ops").memory.hear([{"user": "bo", "text": "We switched to rye flour for the tin loaves."}])


def use_server(home):
    with Served(home, local_models=True, user="ada") as server:
        client = server.client("ada")
        respond(client, "What is the total length of the boats?", tools=search_in(store_with(client, boats_csv=BOATS)))
        with server.http(client) as http:
            Chat(http).ask(HAMPERS)


def use_evals(home):
    cases = [{"question": "Is it so?", "expected": "so"}, {"question": "Is it not?", "expected": "never"}]
    with MockModel() as mock, Evals(home, user="ada", base_url=mock.url) as evals:
        evals.run(cases, "openai:mock", checks=["contains"])


def main(folder):
    with tempfile.TemporaryDirectory() as scratch:
        home, copy = Path(scratch, "home"), Path(scratch, "copy.db")
        with Tedder(home, user="ada") as ada:
            use_files(ada, folder)
            use_memory(ada)
        use_evals(home)
        use_server(home)
        with Tedder(home, user="ada") as ada:
            ada.ask("How many deliveries went to Fenwick School?")
        with closing(sqlite3.connect(home / "tedder.db")) as store:
            store.execute("vacuum into ?", [str(copy)])
        version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
        (ROOT / f"tests/fixtures/homes/{version}.db.gz").write_bytes(gzip.compress(copy.read_bytes()))
    shutil.rmtree(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
