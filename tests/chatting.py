"""The web app's chat, without a browser."""

import json
import re


class Chat:
    def __init__(self, http):
        self.http, self.id = http, ""

    def send(self, question, *within):
        """Hangs up as soon as the server has it. Returns the exchange's path."""
        with self.http.stream("POST", "/api/ask", json={"question": question, "chat": self.id, "within": within}) as it:
            asked = json.loads(next(line for line in it.raise_for_status().iter_lines() if line.startswith("data"))[5:])
        self.id = asked["chat"]
        return f"/api/chats/{self.id}/exchanges/{asked['exchange']}"

    def wait(self, path):
        """The answer, or the error."""
        return json.loads(re.findall(r"data: (.*)", self.http.get(f"{path}/events").text)[-1])

    def ask(self, question, *within):
        self.last = self.send(question, *within)
        return self.wait(self.last)

    def mark(self, **mark):
        return self.http.post(f"{self.last}/mark", json=mark)

    def exchanges(self):
        return self.http.get("/api/chat", params={"id": self.id}).json()["exchanges"]
