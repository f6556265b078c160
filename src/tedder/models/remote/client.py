"""Send one request under a budget, record it, and retry it when that may help."""

import asyncio
import codecs
import json
import urllib.request
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import aiohttp

from tedder.core import advice
from tedder.core.errors import ModelError, OverBudgetError, UsageError
from tedder.core.limits import Amount
from tedder.core.progress import Progress, silent
from tedder.core.settings import REQUEST_SECONDS, Settings
from tedder.core.trace import Step, Trace
from tedder.models.budget import Budget
from tedder.models.prices import Price
from tedder.models.remote.chat import Json, json_object
from tedder.models.remote.endpoint import Endpoint
from tedder.models.remote.failures import LONGEST_MESSAGE, LONGEST_WAIT, Failure

CONNECT_SECONDS = 10
OWN_SERVER_SECONDS = 3600
"""It says nothing while it reads a prompt, which on a laptop may take many minutes."""
PER_MINUTE_RETRIES = 3
"""Times the usual number, since calls that wait for the same minute crowd each other out."""
LARGEST_REPLY = 64_000_000
STREAMS = ("text/event-stream", "application/x-ndjson")

T = TypeVar("T")


@dataclass
class Tokens:
    input: int
    output: int
    cached: int = 0
    cache_writes: int = 0

    @classmethod
    def at_worst(cls, input: int, output: int) -> "Tokens":
        """A provider may write all of a prompt to its cache unasked, at a higher price."""
        return cls(input, output, cache_writes=input)


@dataclass
class Call:
    """On whose account a request is made, and why."""

    budget: Budget
    trace: Trace
    purpose: str


Read = Callable[[aiohttp.ClientResponse, Step], Awaitable[tuple[T, Tokens]]]


class Client:
    """Tasks of one loop share it, within ``async with client.connected()``."""

    def __init__(
        self, endpoint: Endpoint, price: Price | None, settings: Settings, progress: Progress = silent
    ) -> None:
        self.endpoint, self.price = endpoint, price
        self._retries, self._seconds = settings.retries, settings.request_seconds or REQUEST_SECONDS
        self._is_patient = endpoint.is_own and settings.request_seconds is None
        self._progress = progress

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        endpoint = self.endpoint
        is_direct = endpoint.is_local or urllib.request.proxy_bypass(endpoint.host)
        self._proxy = None if is_direct else urllib.request.getproxies().get(endpoint.url.partition(":")[0])
        timeout = aiohttp.ClientTimeout(total=None, sock_connect=CONNECT_SECONDS)
        connector = aiohttp.TCPConnector(limit=0)
        async with aiohttp.ClientSession(connector=connector, timeout=timeout, headers=endpoint.headers()) as session:
            self._session = session
            yield

    def amount(self, tokens: Tokens) -> Amount:
        price = self.price
        cost = price.nanodollars(tokens.input, tokens.output, tokens.cached, tokens.cache_writes) if price else 0
        return Amount(tokens.input, tokens.output, 1, cost, unpriced_calls=self.price is None)

    def require_price(self, budget: Budget) -> None:
        if self.price is None and budget.caps_money:
            raise UsageError(
                f"{self.endpoint.label} has no known price, so it cannot be held to a limit on cost. "
                + advice.SET_PRICE.format(self.endpoint.name)
            )

    async def send(
        self,
        path: str,
        request: Callable[[], tuple[Json, Tokens]],
        read: Read[T],
        call: Call,
        mend: Callable[[Failure, Json], bool] = lambda *_: False,
    ) -> T:
        """``request`` gives the body and its worst case. ``mend`` says whether it will now give a better one."""
        self.require_price(call.budget)
        tries = 0
        last: Failure | None = None
        while True:
            body, worst = request()
            try:
                return await self._attempt(path, body, worst, read, call)
            except OverBudgetError as refusal:
                raise (last.before(refusal, self.endpoint, tries) if last else refusal) from None
            except _CutShort as cut:
                tries += 1
                last = last if last and not last.is_free else cut
                continue  # The budget refuses the next, and names its limit.
            except Failure as failure:
                if mend(failure, body):
                    continue
                wait, tries, last = failure.wait(tries), tries + 1, failure
                retries = self._retries * (PER_MINUTE_RETRIES if failure.is_per_minute else 1)
                if not failure.may_pass or tries > retries or wait > LONGEST_WAIT:
                    raise failure.explained(self.endpoint, tries) from None
                if wait >= call.budget.seconds_left():
                    raise failure.before(call.budget.out_of_time(), self.endpoint, tries) from None
            if wait >= 2:
                self._progress(f"{self.endpoint.label} is busy; trying again in {wait:.0f} s", 0, 0)
            await asyncio.sleep(wait)

    async def look_up(self, path: str, body: Json) -> Json | None:
        """Ask the server about itself, which costs nothing. Any fault shows in the call that follows."""
        try:
            async with asyncio.timeout(min(CONNECT_SECONDS, self._seconds)), self._post(path, body) as response:
                return json_object(await whole_body(response)) if response.status == 200 else None
        except (aiohttp.ClientError, TimeoutError, Failure):
            return None

    async def manage(
        self, method: str, path: str, content: Json | Callable[[], aiohttp.FormData] | None = None
    ) -> Json:
        """A request that calls no model, such as an upload."""
        tries = 0
        while True:
            tries += 1
            data = content()() if callable(content) else None if content is None else json.dumps(content).encode()
            headers = {"Content-Type": data.content_type} if isinstance(data, aiohttp.Payload) else {}
            try:
                async with asyncio.timeout(self._seconds), self._request(method, path, data, headers) as response:
                    body = await whole_body(response)
                if response.status >= 300:
                    raise Failure.from_body(body, response.status, response.headers)
                return checked_json(body or b"{}")
            except (Failure, aiohttp.ClientError, TimeoutError) as error:
                failure = error if isinstance(error, Failure) else Failure(type(error).__name__)
                if not failure.may_pass or tries > self._retries or failure.wait(0) > LONGEST_WAIT:
                    raise failure.explained(self.endpoint, tries) from None
            await asyncio.sleep(failure.wait(tries - 1))

    async def _attempt(self, path: str, body: Json, worst: Tokens, read: Read[T], call: Call) -> T:
        seconds = OWN_SERVER_SECONDS if self._is_patient else self._seconds
        label, wanted = self.endpoint.label, max(1, round(seconds * 1000))
        async with call.budget.hold(label, self.amount(worst)._replace(milliseconds=wanted)) as hold:
            call.trace.requests.append(body)
            with call.trace.step("model", model=label, purpose=call.purpose, request=len(call.trace.requests)) as step:
                try:
                    async with asyncio.timeout(hold.worst.seconds):
                        result, tokens = await self._exchange(path, body, read, step)
                    hold.actual = self.amount(tokens)
                    return result
                except TimeoutError:
                    step |= {"error": f"no whole reply in {hold.worst.seconds:g} s", "charged": "the worst case"}
                    raise self._lateness(hold.worst, wanted) from None
                except Failure as failure:
                    step["error"] = self.endpoint.without_key(str(failure))[:LONGEST_MESSAGE]
                    step |= {"status": failure.status} if failure.status else {}
                    step |= {} if failure.is_free else {"charged": "the worst case"}
                    hold.actual = Amount(calls=1) if failure.is_free else hold.actual
                    raise
                finally:
                    spent = hold.actual
                    step |= {"input_tokens": spent.input_tokens, "output_tokens": spent.output_tokens}
                    step["cost"] = spent.known_cost

    def _lateness(self, allowed: Amount, wanted: int) -> Exception:
        is_cut, late = allowed.milliseconds < wanted, f"no whole reply came in {allowed.seconds:.4g} s"
        if is_cut and allowed.seconds < self._seconds:
            return _CutShort(late)
        if not self.endpoint.is_own:
            return Failure(f"{late}, which is request_seconds")
        # Another try would start the same work again, or wait behind it.
        return ModelError(
            f"{self.endpoint.label} hangs, or is too slow for this prompt: {late}. "
            f"Raise {'max_seconds' if is_cut else 'request_seconds'}, or lower evidence_tokens."
        )

    async def _exchange(self, path: str, body: Json, read: Read[T], step: Step) -> tuple[T, Tokens]:
        try:
            async with self._post(path, body) as response:
                if response.status != 200:
                    raise Failure.from_body(await whole_body(response), response.status, response.headers)
                return await read(response, step)
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.InvalidURL) as error:
            failure = Failure(str(getattr(error, "strerror", None) or error))
            failure.is_free = True
            raise failure from error
        except (aiohttp.ClientError, ConnectionError) as error:
            raise Failure("the connection broke off before the reply was whole") from error
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise Failure(f"the reply is not in the form of the {self.endpoint.protocol} protocol") from error

    def _post(self, path: str, body: Json) -> Any:
        return self._request("POST", path, json.dumps(body).encode())

    def _request(self, method: str, path: str, data: Any, headers: dict[str, str] | None = None) -> Any:
        url = self.endpoint.url + path + (f"?{self.endpoint.query}" if self.endpoint.query else "")
        return self._session.request(method, url, data=data, headers=headers, proxy=self._proxy, allow_redirects=False)


class _CutShort(Failure):
    """The budget's time ran out during a call, before the model could be said to hang."""

    def before(self, refusal: OverBudgetError, endpoint: Endpoint, tries: int) -> OverBudgetError:
        return OverBudgetError(f"{refusal} {endpoint.label} was still at work: {self}.")


async def _pieces(response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    """In UTF-8, whatever charset the reply declares."""
    size, decoder = 0, codecs.getincrementaldecoder(_codec(response.charset))("replace")
    async for piece in response.content.iter_any():
        if (size := size + len(piece)) > LARGEST_REPLY:
            raise Failure(f"the reply is larger than {LARGEST_REPLY // 1_000_000} MB")
        yield decoder.decode(piece).encode("utf-8", "replace")


def _codec(charset: str | None) -> str:
    try:
        b"{}".decode(charset or "utf-8", "replace")
    except (LookupError, ValueError):  # It names no encoding of text.
        return "utf-8"
    name = codecs.lookup(charset or "utf-8").name
    return {"ascii": "utf-8", "iso8859-1": "cp1252"}.get(name, name)


async def whole_body(response: aiohttp.ClientResponse) -> bytes:
    return b"".join([piece async for piece in _pieces(response)])


async def events(response: aiohttp.ClientResponse) -> AsyncGenerator[Json | None, None]:
    """The objects of server-sent events or of JSON Lines. ``None`` stands for the closing [DONE]."""

    async def lines() -> AsyncIterator[bytes]:
        rest = bytearray()
        async for piece in _pieces(response):
            rest += piece
            if b"\n" in piece:
                *whole, rest = rest.split(b"\n")
                for line in whole:
                    yield bytes(line)
        yield bytes(rest)

    async for line in lines():
        data = line.removeprefix(b"data:").strip()
        if data and not line.startswith((b":", b"event:", b"id:", b"retry:")):
            yield None if data == b"[DONE]" else checked_json(data)


def checked_json(data: bytes) -> Json:
    found = json_object(data)
    if found is None:
        raise Failure(f"the reply is not valid JSON: {data[:80].decode('utf-8', 'replace')!r}")
    if found.get("error"):
        raise Failure.from_event(found["error"])
    return found
