"""Tokens, scopes, Host and Origin, the rate, the log, and MCP."""

import asyncio
import json
import os
import sys

import httpx2
import mcp
import openai
import pytest
from mcp.client.streamable_http import streamable_http_client
from served import BOATS, LEASE, Served, search_in, store_with
from stores import query, variables_for

from tedder.core.errors import UsageError
from tedder.server.gate import COOKIE, Gate
from tedder.server.visitor import Site

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("served")) as server:
        yield server


def asked(client, question, **options):
    return client.responses.create(model="tedder", input=question, **options)


def test_the_flag_opens_loopback_but_not_to_other_sites_or_a_revoked_token(command):
    with Served(command.home, "--open") as server, server.http() as http:
        assert http.get("/v1/models", headers={"Authorization": "Bearer anything"}).status_code == 200
        assert http.get("/api/me").json()["admin"] and server.entrance["link"] is None
        for headers in (
            {"Host": "evil.test"},
            {"Origin": "https://evil.test"},
            {"Origin": "null"},
            {"Origin": "http://127.0.0.1:1"},
        ):
            assert (
                http.get("/v1/models", headers=headers).status_code
                == http.post("/mcp", headers=headers).status_code
                == 403
            )
        assert http.get("/v1/models", headers={"Origin": server.url}).status_code == 200
        made = server.tedder.tokens.create("ada")
        server.tedder.tokens.revoke(made.id)
        assert http.get("/v1/models", headers={"Authorization": f"Bearer {made.token}"}).status_code == 401


def test_the_flag_is_refused_behind_a_proxy(lexical):
    lexical.settings = lexical.settings.changed(server_hosts="tedder.test")
    with pytest.raises(UsageError, match="--open would make everyone"):
        Gate(None, Site(lexical), is_local=True, is_open=True)


def test_a_new_server_is_shut_and_its_link_signs_in_once(tmp_path):
    with Served(tmp_path / "home") as server, server.http() as http, server.http() as other:
        link, token = server.entrance["link"], server.entrance["token"]
        secret = link.partition("=")[2]
        for headers in ({}, {"Authorization": "Bearer anything"}, {"Cookie": f"{COOKIE}={secret}"}):
            assert http.get("/api/tokens", headers=headers).status_code == 401
        assert http.get("/api/tokens", headers={"Authorization": f"Bearer {token}"}).status_code == 200
        assert [each.get(link).headers["location"] for each in (http, other, http)] == ["/", "/signin?spent", "/"]
        assert http.get("/api/me").json()["admin"] and other.get("/api/me").status_code == 401
        assert not server.holds(secret, token, http.cookies[COOKIE])

        server.stop(), server.start()
        assert server.entrance["token"] is None and len(server.tedder.tokens.list()) == 1
        query(server.home, "update sessions set expires = 1")
        assert other.get(server.entrance["link"]).headers["location"] == "/signin?spent"
        assert http.get(f"{server.url}/api/me").status_code == 401


def test_a_session_is_no_token_and_ends_with_signing_out_signing_in_or_its_token(server):
    token = server.tedder.tokens.create("ines")
    with server.http() as browser, server.http() as copier:

        def signed_in():
            assert browser.post("/signin", json={"token": token.token}).status_code == 200
            return browser.cookies[COOKIE]

        def works(cookie):
            return copier.get("/api/me", headers={"Cookie": f"{COOKIE}={cookie}"}).status_code == 200

        first = signed_in()
        assert works(first) and not works(token.token)
        assert copier.get("/api/me", headers={"Authorization": f"Bearer {first}"}).status_code == 401
        assert browser.get("/api/me", headers={"Tedder-User": "jo"}).json()["error"]["code"] == "other_user"
        second = signed_in()
        assert works(second) and not works(first)
        browser.delete("/signin")
        assert not works(second)
        third = signed_in()
        server.tedder.tokens.revoke(token.id)
        assert not works(third)


def test_a_token_has_a_rate_and_works_until_it_is_revoked(command):
    with Served(command.home, server_rate=8) as server, server.http() as http:
        (made,) = command.json("token", "create", "--user", "ada")
        bearer = {"Authorization": f"Bearer {made['token']}"}
        assert [http.get(path).status_code for path in ("/health", "/", "/v1/models", "/mcp", "/api/usage", "/x")] == [
            200
        ] + [401] * 5
        replies = [http.get("/v1/models?key=hunter2", headers=bearer) for _ in range(10)]
        assert [each.status_code for each in replies] == [200] * 8 + [429] * 2 and replies[-1].headers["Retry-After"]
        command("token", "revoke", made["id"])
        assert http.get("/v1/models", headers=bearer).status_code == http.get("/v1/models").status_code == 401
        stored = b"".join(path.read_bytes() for path in command.home.iterdir())
        assert made["token"].encode() not in stored and b"hunter2" not in stored
        assert {"method": "GET", "status": 429, "user": "ada"}.items() <= next(
            each for each in server.log() if each.get("status") == 429
        ).items()


def test_behind_a_named_host_a_token_is_needed_from_the_start(tmp_path):
    with Served(tmp_path / "home", server_hosts="tedder.test") as server, server.http() as http:
        hosts = ("tedder.test", "127.0.0.1", "other.test")
        assert [http.get("/v1/models", headers={"Host": each}).status_code for each in hosts] == [401, 401, 403]


def test_nobody_reaches_anothers_things_not_even_an_admin(server):
    ada, admin = server.client("ada"), server.client("root", admin=True)
    store = store_with(ada, lease_md=LEASE)
    (file,), thread, told = ada.files.list(), ada.beta.threads.create(), asked(ada, "I live in Oslo")
    own = admin.vector_stores.create().id
    for reach in (
        lambda: admin.files.content(file.id),
        lambda: admin.files.retrieve(file.id),
        lambda: admin.vector_stores.search(store, query="rent"),
        lambda: admin.vector_stores.files.create(own, file_id=file.id),
        lambda: admin.vector_stores.delete(store),
        lambda: asked(admin, "rent?", tools=search_in(store)),
        lambda: asked(admin, "And?", previous_response_id=told.id),
        lambda: admin.beta.threads.messages.list(thread.id),
    ):
        with pytest.raises(openai.NotFoundError):
            reach()
    assert [asked(admin, each).tedder["status"] for each in ("Where does Ada live?", "How much is the rent?")] == [
        "not_found"
    ] * 2
    with server.http(ada) as hers, server.http(admin) as his:
        assert [each.get(f"/api/traces/{told.tedder['trace']}").status_code for each in (hers, his)] == [200, 404]
        assert [each.get("/api/usage?everyone=true").status_code for each in (hers, his)] == [403, 200]
        assert [each.post("/api/tokens", json={"user": "eve"}).status_code for each in (hers, his)] == [403, 200]
    assert "Oslo" not in json.dumps(server.log())


def test_the_teams_collections_are_shared_without_their_paths(server, write):
    user, admin = server.client(), server.client(admin=True)
    server.tedder.add(path := write("hours.md", "The shop opens at nine."), collection="shop")
    answer = asked(user, "When does the shop open?", tools=search_in("shop"), include=["file_search_call.results"])
    assert "nine" in answer.output_text and str(path.parent) not in answer.model_dump_json()
    with server.http(user) as http:
        trace = http.get(f"/api/traces/{answer.tedder['trace']}").text
    assert "hours.md" in trace and str(path.parent) not in trace

    with pytest.raises(openai.PermissionDeniedError):
        user.vector_stores.create(metadata={"shared": "team"})
    shared = admin.vector_stores.create(metadata={"shared": "team"}).id
    link = admin.vector_stores.files.upload_and_poll(
        vector_store_id=shared, file=("vans.csv", b"van,seats\nBlue,3\nRed,2\n")
    )
    assert (
        user.vector_stores.search(shared, query="Blue").data[0].filename
        == user.files.retrieve(link.id).filename
        == "vans.csv"
    )
    with pytest.raises(openai.PermissionDeniedError):
        user.vector_stores.delete(shared)
    admin.vector_stores.delete(shared)
    server.tedder.remove(collection="shop")


def test_a_token_acts_only_in_its_own_channels(server):
    member, other, ops = server.client(channels=["ops"]), server.client(), {"Tedder-Channel": "ops"}
    server.tedder.as_user("bob", "ops").ask("The standup is at 9")
    assert "9" in asked(member, "When is the standup?", extra_headers=ops).output_text
    assert asked(member, "When is the standup?").tedder["status"] == "not_found"
    with pytest.raises(openai.PermissionDeniedError):
        asked(other, "When is the standup?", extra_headers=ops)


async def use_every_tool(transport):
    async with mcp.Client(transport) as client:

        async def use(name, **arguments):
            return (await client.call_tool(name, arguments)).structured_content

        assert {each.name for each in (await client.list_tools()).tools} == {"ask", "search", "query", "memory"}
        counted = await use("ask", question="How many boats are red?")
        assert (counted["value"], counted["exact"], counted["citations"][0]["source"]) == (2, True, "boats.csv")
        assert (await use("search", query="Skua", k=1))["passages"][0]["source"] == "boats.csv"
        assert (await use("query"))["tables"][0]["columns"] == ["name", "length", "colour"]
        assert (await use("query", sql="select sum(length), _source as file from boats"))["rows"] == [[28, "boats.csv"]]
        (kept,) = (await use("memory", action="remember", text="I live in Lima"))["memories"]
        assert (await use("memory", text="where do I live"))["memories"][0]["id"] == kept["id"]
        refused = await client.call_tool("query", {"sql": "delete from boats"})
        assert refused.is_error and "read-only" in refused.content[0].text
        return kept["user"]


def test_mcp_over_http_acts_as_the_tokens_user(server):
    store_with(client := server.client("mira"), boats_csv=BOATS)

    async def run():
        async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {client.api_key}"}, timeout=60) as http:
            return await use_every_tool(streamable_http_client(f"{server.url}/mcp", http_client=http))

    assert asyncio.run(run()) == "mira"


def test_mcp_on_standard_input(lexical, write, no_models):
    lexical.add(write("boats.csv", BOATS))
    environment = os.environ | variables_for(lexical.settings.home)
    arguments = ["-m", "tedder", "mcp", "--user", "ada", "--home", str(lexical.settings.home)]
    assert (
        asyncio.run(use_every_tool(mcp.StdioServerParameters(command=sys.executable, args=arguments, env=environment)))
        == "ada"
    )
