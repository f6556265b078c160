"""Where webhooks and fetches may go. Only the tests' own servers are ever contacted."""

import socket
from ipaddress import ip_address

import pytest

from tedder.core.errors import UnreadableError, UsageError
from tedder.core.settings import Settings
from tedder.jobs.hosts import Hosts
from tedder.jobs.outbound import Outbound

PAGE = (
    "<h1>Mill</h1><p>The wheel was rebuilt by Agnes Thorpe.</p><h2>Hours</h2><p>The shop opens at nine on weekdays.</p>"
)


def outbound(allowed, **settings):
    return Outbound(Settings(allowed_hosts=allowed, **settings))


@pytest.fixture
def looked_up(monkeypatch):
    """Every name is the loopback address, and nothing is asked of a real name server."""
    names, real = [], socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *a, **k: (names.append(host), real("127.0.0.1", *a, **k))[1]
    )
    return names


@pytest.mark.parametrize(
    "address",
    "127.0.0.2 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1".split()
    + "::1 :: fd00::1 fe80::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::".split(),
)
def test_a_star_allows_no_private_address(address):
    with pytest.raises(UsageError, match="private address"):
        Hosts("*", allows_private=True).check_address("any.test", 80, ip_address(address))


def test_the_list():
    hosts = Hosts("hooks.test:443, *.wiki.test 10.0.0.0/8, https://docs.test/", allows_private=False)
    for host, port in (("hooks.test", 443), ("a.b.wiki.test", 80), ("10.9.9.9", 1), ("docs.test", 443)):
        hosts.check_name(host, port)
    hosts.check_address("hooks.test", 443, ip_address("93.184.216.34"))
    for host, port in (("hooks.test", 80), ("evilwiki.test", 80), ("hooks.test.evil.test", 443), ("11.0.0.1", 80)):
        with pytest.raises(UsageError, match="allowed_hosts"):
            hosts.check_name(host, port)
    with pytest.raises(UsageError, match="is no host"):
        Hosts("a*.test", allows_private=False)


@pytest.mark.parametrize(
    "url",
    ["file:///etc/hosts", "http://2130706433/", "http://0x7f.1/", "http://127.1/", "http://[", "http://a:99999/", ""],
)
def test_odd_addresses_are_refused(url):
    with pytest.raises(UsageError, match="no http"):
        outbound("*").check(url)


def test_nothing_is_allowed_by_default_and_a_name_may_not_hide_a_private_address(site, looked_up):
    site.pages["/"], named = "hello", f"http://wiki.test:{site.server_port}/"
    for allowed, url in (("", site.url), ("*", site.url), ("", named)):
        with pytest.raises(UsageError):
            outbound(allowed).get(url)
    assert not looked_up
    for allowed in ("*", "wiki.test"):
        with pytest.raises(UsageError, match="private address"):
            outbound(allowed).get(named)
    assert not site.requests
    looked_up.clear()
    assert outbound("wiki.test", allow_private_hosts=True).get(named).data == b"hello"
    assert looked_up == ["wiki.test"] and site.requests[0][1]["Host"].startswith("wiki.test")


def test_every_redirect_is_checked(site, mock):
    site.pages = {
        "/out": (307, {"Location": f"{mock.url}/v1/chat/completions"}, ""),
        "/in": (302, {"Location": "/end"}, ""),
        "/end": "here",
    }
    site.pages["/loop"] = (302, {"Location": "/loop"}, "")
    client = outbound(f"127.0.0.1:{site.server_port}")
    assert client.get(f"{site.url}/in").url == f"{site.url}/end"
    for request in (lambda: client.get(f"{site.url}/out"), lambda: client.post(f"{site.url}/out", {}, {})):
        with pytest.raises(UsageError, match="allowed_hosts"):
            request()
    with pytest.raises(UnreadableError, match="redirects more"):
        client.get(f"{site.url}/loop")
    assert not mock.bodies


def test_a_page_past_the_limit_is_refused_even_if_it_is_packed(site):
    import gzip

    site.pages["/"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 11_000_000))
    with pytest.raises(UnreadableError, match="10 MB"):
        outbound("localhost").get(site.url)


def test_a_page_is_read_on_request_and_not_stored(lexical, site):
    site.pages["/mill"] = PAGE
    refused = lexical.ask(f"Read {site.url}/mill")
    assert (refused.tool, refused.status) == ("read_page", "not_found") and "allowed_hosts" in refused.answer
    lexical.settings = lexical.settings.changed(allowed_hosts=["127.0.0.1"])
    answer = lexical.ask(f"What does {site.url}/mill say about the shop?")
    assert answer.citations[0].source == f"{site.url}/mill" and "opens at nine" in answer.answer
    assert lexical.files() == [] and len(site.requests) == 1
