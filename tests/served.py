"""The real server in a process of its own, with official clients for its users."""

import itertools
import json
import os
import signal
import subprocess
import sys
import time

import httpx2
import openai
from stores import stored_bytes, variables_for

from tedder import Tedder
from tedder.models.local import ROLES

BOATS = b"name,length,colour\nPetrel,9,red\nSkua,12,blue\nTern,7,red\n"
LEASE = b"# Lease\n\nThe rent is 2,350 pounds a month.\n\nThe deposit is held by Marsh and Fenn until the lease ends.\n"


class Served:
    def __init__(self, home, *flags, local_models=False, **settings):
        self.home, self._numbers = home, itertools.count()
        home.mkdir(exist_ok=True)
        settings |= {} if local_models else dict.fromkeys(ROLES, "none")
        self._variables = {f"TEDDER_{name.upper()}": str(value) for name, value in settings.items()}
        self._variables = variables_for(home) | self._variables
        self._command = [sys.executable, "-m", "tedder", "serve", "--port", "0", "--home", str(home), "--json", *flags]
        self.tedder = Tedder(home, **settings)
        self.start()

    def start(self):
        with (self.home / "log").open("a") as log:
            self.process = subprocess.Popen(
                self._command, env=os.environ | self._variables, stdout=subprocess.PIPE, stderr=log
            )
        with self.process.stdout as told:
            self.entrance = json.loads(told.readline())
        self.url = self.entrance["url"].replace("0.0.0.0", "127.0.0.1")

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(40)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self.tedder.close()

    def log(self):
        return [json.loads(line) for line in (self.home / "log").read_text().splitlines()]

    def holds(self, *words):
        """Whether any is in the home's bytes. Closing the store's files here would drop this process's locks."""
        if self.tedder.is_shared:
            return any(each.lower().encode() in stored_bytes(self.home) for each in words)
        return subprocess.run(["grep", "-rqiF", "-e", "\n".join(words), self.home]).returncode == 0

    def client(self, user=None, **rights):
        """Of a new user, unless one is named. Its replies are checked against the official types."""
        token = self.tedder.tokens.create(user or f"user{next(self._numbers)}", **rights).token
        return openai.OpenAI(base_url=f"{self.url}/v1", api_key=token, max_retries=0, _strict_response_validation=True)

    def http(self, client=None):
        return httpx2.Client(
            base_url=self.url, timeout=60, headers={"Authorization": f"Bearer {client.api_key}"} if client else {}
        )


def store_with(client, **files):
    """The names of the files have a dot for their underscore."""
    store = client.vector_stores.create(name="test")
    given = [(name.replace("_", "."), data) for name, data in files.items()]
    assert client.vector_stores.file_batches.upload_and_poll(store.id, files=given).file_counts.completed == len(files)
    return store.id


def respond(client, said, **options):
    return client.responses.create(model="tedder", input=said, **options)


def complete(client, said, **options):
    reply = client.chat.completions.create(model="tedder", messages=[{"role": "user", "content": said}], **options)
    return reply.choices[0].message.content


def run_on(client, thread, said):
    """The reply's text."""
    threads = client.beta.threads
    threads.messages.create(thread, role="user", content=said)
    threads.runs.create_and_poll(thread_id=thread, assistant_id=client.beta.assistants.create(model="tedder").id)
    return threads.messages.list(thread).data[0].content[0].text.value


def search_in(*stores, **options):
    return [{"type": "file_search", "vector_store_ids": list(stores), **options}]


def until(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found
