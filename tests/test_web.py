import gzip
import time

import pytest

from tedder import Tedder


def page(text, *links):
    return f"<html><body><p>{text}</p>" + "".join(f'<a href="{link}">link</a> ' for link in links) + "</body></html>"


def outcomes(report, site):
    return {visit.url.removeprefix(site.url): visit.outcome for visit in report.urls}


def requested(site):
    return [path for path, _ in site.requests]


@pytest.fixture
def docs(site):
    links = ["a", "a#part", "secret", "/blog", "/docs-old/x", "gone", "logo.png", "out", "same", "mailto:x@example.org"]
    site.pages |= {
        "/robots.txt": (200, {}, "User-agent: *\nDisallow: /docs/secret"),
        "/docs": (301, {"Location": "/docs/"}, ""),
        "/docs/": page("Welcome aboard.", *links),
        "/docs/a": page("The anchor weighs 40 kilos.", "deep/b", "./"),
        "/docs/same": page("The anchor weighs 40 kilos.", "deep/b", "./"),
        "/docs/deep/b": page("The bell is brass."),
        "/docs/secret": page("Hidden."),
        "/docs/out": (302, {"Location": "/blog"}, ""),
    }
    return site


def test_a_url_is_fetched_synced_and_kept_when_it_fails(lexical, site):
    url = f"{site.url}/menu"
    site.pages["/menu"] = (200, {"Content-Type": "text/plain; charset=iso-8859-1"}, "Ouvre à sept.".encode("latin-1"))
    assert lexical.add(url + "#top").added == [url]
    assert lexical.add(url).unchanged == [url]
    site.pages["/menu"] = (503, {}, "")
    assert "503" in lexical.add(url).failed[0].reason
    assert (lexical.files()[0].state, lexical.search("sept")[0].text) == ("stale", "Ouvre à sept.")
    assert set(requested(site)) == {"/menu"}


@pytest.mark.parametrize("crawl", [False, True])
def test_pages_whose_addresses_differ_only_by_port_are_both_kept(lexical, site, other_site, crawl):
    site.pages["/hours"], other_site.pages["/hours"] = page("The shop opens at nine."), page("The mill opens at six.")
    urls = [f"{each.url}/hours" for each in (site, other_site)]
    for url in urls * 2:
        lexical.add(url, crawl=crawl)
    assert sorted(each.location for each in lexical.files()) == sorted(urls)
    assert [lexical.search(word)[0].source for word in ("shop", "mill")] == urls


def test_a_crawl_keeps_to_its_path_and_robots_and_lists_every_url(lexical, docs):
    report = lexical.add(f"{docs.url}/docs", crawl=True)
    assert outcomes(report, docs) == {
        **dict.fromkeys(["/docs/", "/docs/a", "/docs/deep/b"], "added"),
        **dict.fromkeys(
            ["/docs/secret", "/blog", "/docs-old/x", "/docs/logo.png", "/docs/out", "/docs/same"], "skipped"
        ),
        "/docs/gone": "failed",
    }
    assert not {"/docs/secret", "/blog", "/docs-old/x", "/docs/logo.png"} & set(requested(docs))
    assert lexical.search("bell")[0].source == f"{docs.url}/docs/deep/b"


def test_crawling_again_forgets_only_what_the_server_says_is_gone(lexical, docs):
    def states():
        lexical.add(f"{docs.url}/docs", crawl=True)
        return [source.state for source in lexical.files()]

    assert states() == ["ready"] * 3
    docs.pages["/docs/"] = page("Down for maintenance.")
    docs.pages["/docs/a"] = (302, {"Location": "/login"}, "")
    assert states() == ["ready", "stale", "ready"]
    del docs.pages["/docs/deep/b"]
    assert states() == ["ready", "stale"]
    docs.pages["/docs"] = (503, {}, "")
    assert states() == ["stale", "stale"]


def test_the_page_limit_is_kept_and_named(no_models, command, docs):
    (report,) = command.json("add", f"{docs.url}/docs/", "--crawl", "--max-pages", 2)
    assert requested(docs) == ["/robots.txt", "/docs/", "/docs/a"]
    assert any("--max-pages" in (visit["reason"] or "") for visit in report["urls"])


@pytest.mark.parametrize("robots", [(503, {}, ""), (200, {}, "User-agent: tedder\nDisallow: /")])
def test_nothing_is_crawled_against_robots(lexical, docs, robots):
    docs.pages["/robots.txt"] = robots
    assert "robots.txt" in lexical.add(f"{docs.url}/docs/", crawl=True).failed[0].reason
    assert requested(docs) == ["/robots.txt"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((302, {"Location": "/x"}, ""), "redirects more than"),
        ((302, {"Location": "file:///notes.txt"}, ""), "not a valid http"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 3_000_000)), "max_file_mb"),
        ((200, {"Content-Length": "999"}, "cut off"), "cannot be fetched"),
        (lambda: time.sleep(1.5) or "late", "fetch_seconds"),
    ],
    ids=["loop", "scheme", "large", "cut", "slow"],
)
def test_a_bad_reply_is_named(no_models, tmp_path, site, reply, cause):
    site.pages["/x"] = reply
    with Tedder(tmp_path, max_file_mb=1, fetch_seconds=1) as tedder:
        assert cause in tedder.add(f"{site.url}/x").failed[0].reason
        assert tedder.files() == []


def test_a_password_is_sent_but_not_stored(lexical, site):
    site.pages["/x"] = page("Members only.")
    assert lexical.add(site.url.replace("//", "//ada:hunter2@") + "/x").added == [f"{site.url}/x"]
    assert site.requests[0][1]["Authorization"].startswith("Basic ")
    assert "hunter2" not in str(lexical.files())
