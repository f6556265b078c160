import time

import pytest
from documents.samples import outline, read

from tedder.documents import html_links

ARTICLE = "The hay lay out in long rows and dried. " * 20


def test_structure_and_lines():
    document = read(
        """<title>Farm &amp; field</title><script>
        let a = "<p>no</p>"</script><h2>Hay</h2>
        <p>
          Cut <a
          href="x">early</a>,<!-- a
          remark --> then&#10;te<b>d</b>
          it.<br>Rest.
        <ol start=3><li>Rake<li>Bale</ol>
        <pre>
a = <i>1</i>
  <i>b</i> = 2</pre>""",
        "a.html",
    )
    assert document.title == "Farm & field"
    assert outline(document) == [
        "## Hay",
        "Cut\nearly,\nthen ted\nit.",
        "Rest.",
        "3. Rake",
        "4. Bale",
        ["a = 1", "  b = 2"],
    ]
    assert [block.line for block in document.blocks] == [2, 4, 7, 8, 8, 10]


def test_xhtml_has_empty_tags():
    page = '<title/><script src="a.js"/><p>Cut<span class="pagenum"/> the<br/>hay early.</p>'
    assert outline(read(page, "a.xhtml")) == ["Cut the hay early."]


@pytest.mark.parametrize(
    "page",
    ["<p>" + "".join(f"<b id={n}>" for n in range(1500)) + "<p>" * 1500, "<span>" * 3000 + "<colgroup>" * 3000],
    ids=["formatting to copy", "tags out of place"],
)
def test_unclosed_tags_do_not_make_reading_slow(page):
    start = time.process_time()
    assert outline(read(f"{page}Hay", "a.html")) == ["Hay"]
    assert time.process_time() - start < 3


def test_lines_are_right_in_long_files():
    assert read("<p>a</p>" + "\n" * 70_000 + "<p>b</p>", "a.html").blocks[1].line == 70_001


def test_the_site_around_an_article_is_dropped():
    page = """<header><a href=/>Home</a></header><nav>Menu</nav>
        <div id="cookie-notice">We use cookies here. <button>OK</button></div>
        <article><header><h1>Hay</h1></header><p>Dry it.</p><p hidden>Draft</p>
        <p style="display: none">Old</p>
        <div class="share"><a href=x>Share</a></div><aside>It smells sweet.</aside></article>
        <footer>All rights reserved.</footer>"""
    assert outline(read(page, "a.html")) == ["# Hay", "Dry it.", "It smells sweet."]


@pytest.mark.parametrize(
    "opening",
    [
        "<nav><a href=/>Home</a>",
        '<div class="has-sidebar cookie-banner-shown">',
        '<div style="display:none">',
        "<form><table><tr><td><a href=/>Home</a></td><td>",
        "<h2>Unclosed",
        "<p>Early</p></body></html>",
        "<div>" * 600,
        "<font><b>" * 1500,
    ],
    ids=lambda opening: opening[:20],
)
def test_the_article_survives_sloppy_markup(opening):
    blocks = outline(read(f"<p>Intro</p>{opening}<div>{ARTICLE}</div>", "a.html"))
    assert blocks[-1] == ARTICLE.strip()


def test_a_section_about_cookies_is_no_banner():
    page = f'<p>{ARTICLE}</p><section id="cookie-objects"><h2>Cookies</h2><p>Set them.</p></section>'
    assert outline(read(page, "a.html"))[-1] == "Set them."


def test_data_tables_spread_their_spans():
    page = """<table><caption>Yield</caption>
        <tr><th rowspan=2>Farm<th colspan=2>Kg<tr><th>May<th>June
        <tr><td rowspan=2>Elm<td>1<td>2<tr><td>3<td><p>4</p><p>wet</p></table>"""
    document = read(page, "a.html")
    header = [["Farm", "Kg", "Kg"], ["Farm", "May", "June"]]
    assert outline(document) == ["Yield", (header, [["Elm", "1", "2"], ["Elm", "3", "4 wet"]])]
    assert document.blocks[1].rows[0].line == 3


def test_a_layout_table_gives_up_the_data_table_in_it():
    inner = "<table><tr><td>crop<td>kg<tr><td>hay<td>3</table>"
    page = f"<table><tr><td>Left<td><h2>Stock</h2>{inner}<tr><td>a<td>b</table>"
    assert outline(read(page, "a.html")) == ["Left", "## Stock", ([["crop", "kg"]], [["hay", "3"]]), "a", "b"]


def test_links():
    page = b"""<base href="/docs/"><nav><a href="b.html#top">b</a></nav><a href=" ../a?x=1&amp;y=2 ">a</a>
        <a href="b.html">b</a><a href="c" rel="ugc NoFollow">c</a><a href="mailto:a@example.org">m</a>
        <a href="#here">h</a><a href="http://[bad">bad</a>"""
    base = "https://example.org/start"
    assert html_links(page, base) == ["https://example.org/docs/b.html", "https://example.org/a?x=1&y=2"]
    assert html_links(b'<meta name="robots" content="index, nofollow">' + page, base) == []
    assert html_links(b"", base) == []


def test_an_exponent_does_not_join_its_base():
    assert outline(read("<p>10<sup>6</sup> m<sup>2</sup> on the 1<sup>st</sup>", "a.html")) == ["10^6 m² on the 1st"]
