"""An OpenAI-compatible vector store with file search. The files and the store are deleted afterwards."""

import asyncio
import json
from typing import Any

import aiohttp

from tedder.core.errors import ModelError, TargetError
from tedder.core.limits import Amount
from tedder.core.trace import Step
from tedder.evals.case import Case
from tedder.evals.resources import Bench
from tedder.evals.targets.documents import Document
from tedder.evals.targets.target import Corpus, Response, Target, shortened
from tedder.models.remote.chat import Json, Prompt, Reply
from tedder.models.remote.client import Tokens, checked_json, whole_body
from tedder.models.remote.wire import read_usage
from tedder.models.tokens import most_tokens

RESULTS, CHUNK_TOKENS, SEARCHES = 20, 800, 3
"""The API's defaults, and how many searches it is allowed. Together they bound what the server adds to a prompt."""
POLL_SECONDS = 0.5
INDEXING_SECONDS = 3600
TAKEN_AS_THEY_ARE = (".txt", ".md", ".pdf", ".docx", ".pptx", ".html", ".json")


class VectorStore(Target):
    loads_contexts = True
    concurrency = 4

    def __init__(self, bench: Bench, name: str, url: str | None) -> None:
        self.label, self._bench, self._name, self._url = f"vector-store:{name}", bench, name, url
        self._made: list[str] = []
        """The paths of what is to be deleted."""
        self._store: str | None = None
        self._names: dict[str, str] = {}

    async def open(self) -> None:
        self._model = await self._bench.model(f"openai:{self._name}", self._url)

    def refusal(self, case: Case) -> None:
        return None

    def takes(self, name: str) -> bool:
        return name != "within"

    def setup(self) -> Any:
        return self._model.client.endpoint.url

    def estimate(self, tokens: int) -> Amount:
        return self._model.client.amount(Tokens(min(tokens, RESULTS * CHUNK_TOKENS) + 500, 150))

    async def load(self, corpus: Corpus) -> None:
        if not corpus:
            raise TargetError("A vector store needs files. Give the suite `documents`.")
        self._store = await self._create("/vector_stores", {"name": "tedder eval"})
        files, attached = corpus.files(), f"/vector_stores/{self._store}/files"
        waiting = []
        for done, file in enumerate(files):
            self._bench.progress("Uploading", done, len(files))
            id = await self._create("/files", _form_of(file))
            self._names[id] = file.alias or file.name
            waiting.append((file, await self._manage("POST", attached, {"file_id": id}), id))
        deadline = asyncio.get_running_loop().time() + INDEXING_SECONDS
        for file, state, id in waiting:
            while state.get("status") == "in_progress" and asyncio.get_running_loop().time() < deadline:
                self._bench.progress("Waiting for the index", 0, 1)
                await asyncio.sleep(POLL_SECONDS)
                state = await self._manage("GET", f"{attached}/{id}")
            if state.get("status") != "completed":
                raise TargetError(f"{file.name} was not indexed: {state.get('last_error') or state.get('status')}.")

    async def reset(self) -> None:
        made, self._made, left = self._made, [], []
        for path in made:
            try:
                await self._manage("DELETE", path)
            except TargetError:
                left.append(path)
        if left:
            raise TargetError(f"Delete these yourself: {', '.join(left)}.")

    def loaded(self) -> Any:
        return self._store, self._names

    def join(self, loaded: Any) -> None:
        self._store, self._names = loaded

    async def ask(self, case: Case) -> Response:
        call = self._bench.call("answer")
        output = self._model.with_room(Prompt("", [], self._model.max_output), call.budget.left()).max_output
        tool = {"type": "file_search", "vector_store_ids": [self._store], "max_num_results": RESULTS}
        body: Json = {
            "model": self._name,
            "input": case.messages if case.history else case.question,
            "tools": [tool],
            "include": ["file_search_call.results"],
        }
        body |= {"max_output_tokens": output, "max_tool_calls": SEARCHES, "store": False}
        # Each search's results are read again in every later round.
        results = RESULTS * CHUNK_TOKENS * sum(range(SEARCHES + 1))
        worst = Tokens.at_worst(most_tokens(json.dumps(body)) + results, output)

        async def read(reply: aiohttp.ClientResponse, step: Step) -> tuple[Response, Tokens]:
            data, used = checked_json(await whole_body(reply)), Reply()
            read_usage(used, data.get("usage") or {}, "input_tokens", "output_tokens")
            billed = Tokens(used.input_tokens or 0, used.output_tokens or 0, cache_writes=used.cache_write_tokens)
            return self._response(data), worst if used.input_tokens is None else billed

        response = await self._model.client.send("/responses", lambda: (body, worst), read, call)
        if not response.answer.strip() and response.trace["status"] in ("incomplete", "failed"):
            raise TargetError(f"{self.label} stopped before it had answered. Raise max_output_tokens, or try again.")
        response.charge(call.budget.spent)
        return response

    def _response(self, data: Json) -> Response:
        searches = [item for item in data["output"] if item["type"] == "file_search_call"]
        parts = [part for item in data["output"] if item["type"] == "message" for part in item["content"]]
        cited = [note["file_id"] for part in parts for note in part.get("annotations") or () if "file_id" in note]
        response = Response("\n".join(part.get("text") or part.get("refusal") or "" for part in parts))
        response.tools = ["search"] if searches else []
        response.resources = [self._names.get(id, id) for id in cited[:1]]
        results = [result for item in searches for result in item.get("results") or ()]
        response.evidence = [result.get("text") or "" for result in results]
        response.sources = [self._names.get(each.get("file_id"), each.get("filename") or "") for each in results]
        response.tool_calls = [json.dumps(item.get("queries")) for item in searches]
        response.trace = shortened({"searches": response.tool_calls, "status": data.get("status")})
        return response

    async def _create(self, path: str, content: Any) -> str:
        id = (await self._manage("POST", path, content)).get("id")
        if not isinstance(id, str):
            raise TargetError(f"{self.label} gave no id for {path}. Check that it has OpenAI's vector store API.")
        self._made.append(f"{path}/{id}")
        return id

    async def _manage(self, method: str, path: str, content: Any = None) -> Json:
        try:
            return await self._model.client.manage(method, path, content)
        except ModelError as error:
            raise TargetError(str(error), error.fatal) from error


def _form_of(file: Document) -> Any:
    """A function, since a form can be sent only once. A type that the API does not take goes as its text."""
    is_taken = file.path.suffix.lower() in TAKEN_AS_THEY_ARE
    name, data = (file.name, file.path.read_bytes()) if is_taken else (f"{file.name}.txt", file.text.encode())

    def form() -> aiohttp.FormData:
        made = aiohttp.FormData({"purpose": "assistants"})
        made.add_field("file", data, filename=name)
        return made

    return form
