"""PostgreSQL and PgBouncer on loopback, and databases that are set up as docs/postgres.md says."""

import hashlib
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

PASSWORD = "hay-in-the-loft"
PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
needs_pgbouncer = pytest.mark.skipif(not PGBOUNCER, reason="It needs PgBouncer. Install the package pgbouncer.")


def is_root():
    return hasattr(os, "geteuid") and os.geteuid() == 0


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    """Its programs are in POSTGRES_BIN. ``url`` is its superuser's."""

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="tedder-postgres-"))
        (self.folder / "password").write_text(secret := secrets.token_hex(8))
        if is_root():
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        self.port = free_port()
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


class PgBouncer:
    """In front of a server. It hands its sessions out in turn, so a client seldom gets the same one twice."""

    def __init__(self, server_url, **settings):
        self._server_port, self.port = urlsplit(server_url).port, free_port()
        self._settings = {"listen_addr": "127.0.0.1", "listen_port": self.port, "unix_socket_dir": ""}
        self._settings |= {"auth_type": "scram-sha-256", "auth_file": "users", "logfile": "log"}
        self._settings |= {"pool_mode": "transaction", "server_round_robin": 1} | settings

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="tedder-pgbouncer-"))
        lines = ["[databases]", f"* = host=127.0.0.1 port={self._server_port}", "[pgbouncer]"]
        lines += [f"{name} = {value}" for name, value in self._settings.items()]
        (self.folder / "pgbouncer.ini").write_text("\n".join(lines) + "\n")
        (self.folder / "users").write_text(f'"tedder" "{PASSWORD}"\n')
        if is_root():
            shutil.chown(self.folder, "nobody")
        command = [PGBOUNCER, "--quiet", "pgbouncer.ini"]
        self._process = subprocess.Popen(command, cwd=self.folder, user="nobody" if is_root() else None)
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            assert self._process.poll() is None, f"PgBouncer did not start. See {self.folder}."
            time.sleep(0.02)

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self.folder)

    def before(self, url):
        """The URL of the same database, through this pooler."""
        return url.replace(f":{self._server_port}/", f":{self.port}/")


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


def hosted_database(server_url, owner_may_use):
    """As on Supabase: pgvector is in a schema to which the reader has no right, nor the owner unless it is given."""
    url = new_database(server_url, pgvector=False)
    statements = ["CREATE SCHEMA extensions", "CREATE EXTENSION vector SCHEMA extensions"]
    statements.append(f"ALTER DATABASE {urlsplit(url).path[1:]} SET extra_float_digits = 0")
    if owner_may_use:
        statements.append("GRANT USAGE ON SCHEMA extensions TO tedder")
    run(as_superuser(server_url, url), *statements)
    return url


def database_of(server_url, home):
    """The same for the same folder, and empty at first."""
    return new_database(server_url, f"home_{hashlib.sha256(bytes(home)).hexdigest()[:16]}")
