"""A PostgreSQL server on loopback, and databases on it that are set up as docs/postgres.md says."""

import hashlib
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

PASSWORD = "hay-in-the-loft"


def is_root():
    return hasattr(os, "geteuid") and os.geteuid() == 0


class Postgres:
    """Its programs are in POSTGRES_BIN. ``url`` is its superuser's."""

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="tedder-postgres-"))
        (self.folder / "password").write_text(secret := secrets.token_hex(8))
        if is_root():
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"postgresql://postgres:{secret}@127.0.0.1:{self.port}/postgres"
        self._run("initdb", "-U", "postgres", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-sync")
        self.start()
        run(
            self.url,
            "CREATE ROLE tedder_reader",
            f"CREATE ROLE tedder LOGIN PASSWORD '{PASSWORD}' IN ROLE tedder_reader",
        )
        return self

    def start(self):
        options = f"-c listen_addresses=127.0.0.1 -c unix_socket_directories='' -p {self.port}"
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def stop(self):
        """As in a power cut: it recovers from its log when it starts again."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def __exit__(self, *_):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [Path(os.environ["POSTGRES_BIN"], program), *arguments, "-D", "data"]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, user="nobody" if is_root() else None
        )
        assert done.returncode == 0, done.stdout + done.stderr


def run(url, *statements):
    """Returns the rows of the last."""
    with psycopg.connect(url, autocommit=True, options="-c search_path=tedder,tedder_queue,public") as connection:
        for statement in statements:
            cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


def as_superuser(server_url, url):
    return urlsplit(server_url)._replace(path=urlsplit(url).path).geturl()


def new_database(server_url, name=None, pgvector=True):
    """The URL of an empty one, for the user that owns it."""
    name = name or f"test_{secrets.token_hex(6)}"
    url = f"postgresql://tedder:{PASSWORD}@127.0.0.1:{urlsplit(server_url).port}/{name}"
    if not run(server_url, f"SELECT 1 FROM pg_database WHERE datname = '{name}'"):
        run(server_url, f"CREATE DATABASE {name} OWNER tedder")
        if pgvector:
            run(as_superuser(server_url, url), "CREATE EXTENSION vector")
    return url


def database_of(server_url, home):
    """The same for the same folder, and empty at first."""
    return new_database(server_url, f"home_{hashlib.sha256(bytes(home)).hexdigest()[:16]}")
