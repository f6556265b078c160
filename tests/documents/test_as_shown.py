"""Text as its reader sees it: struck out, raised, ticked, numbered, commented on or deleted."""

import pptx
import pytest
from documents.samples import outline, read, run, saved, unzipped, word_xml, zipped

from tedder.core.errors import UnreadableError
from tedder.documents.runs import STRUCK_OUT

RAISED = '<vertAlign val="superscript"/>'
UNSTRUCK, STYLED, UNCHECKED = '<strike val="0"/>', '<rStyle val="b"/>', '<checked val="0"/>'


def table(*rows):
    return "<tbl>{}</tbl>".format("".join(f"<tr>{''.join(f'<tc><p>{c}</p></tc>' for c in row)}</tr>" for row in rows))


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (word_xml(f"<p>{run('Hay costs ')}{run('9', '<strike/>')}{run('5', UNSTRUCK)}</p>"), "a.docx"),
        (word_xml(f"<p>{run('Hay costs ')}{run('9 ', '<dstrike/>')}{run('5')}</p>"), "a.docx"),
        (
            word_xml(
                f"<p>{run('Hay costs ')}{run('9', STYLED)}{run('5')}</p>",
                styles='<style styleId="a"><rPr><strike/></rPr></style><style styleId="b"><basedOn val="a"/></style>',
            ),
            "a.docx",
        ),
        ("<p>Hay costs <del>9</del><s>8</s> <ins>5</ins>", "a.html"),
        ('<p>Hay costs <b style="TEXT-DECORATION: underline line-through">9</b>5', "a.html"),
        (
            "<style>p{margin:0}.x,span.old{text-decoration:line-through}</style><p>Hay costs <span class=old>9</span>5",
            "a.html",
        ),
        ("Hay costs ~~9 or so~~5", "a.md"),
        ("Hay costs <del>9</del>5", "a.md"),
        (r"{\rtf1 Hay costs {\strike 9}{\deleted 8}{\v 7}{\i 5}\par}", "a.rtf"),
    ],
)
def test_struck_out_text_is_left_out_and_named(source, name):
    document = read(source, name)
    assert (outline(document), document.warnings) == (["Hay costs 5"], [STRUCK_OUT])


def test_tildes_in_code_and_estimates_strike_nothing():
    source = "It takes ~5 or ~6 days, says `a ~~b~~ c`, and ~~ is a mark ~~ too."
    assert outline(read(source, "a.md")) == [source]


def test_a_struck_row_is_no_row_and_a_struck_cell_keeps_its_place():
    expected = [([["Crop", "Note", "Kilos"]], [["Hay", "", "3"], ["Rye", "wet", "4"]])]
    html = "<table><tr><th>Crop<th>Note<th>Kilos<tr><td>Hay<td><s>dry</s><td>3"
    html += "<tr style='text-decoration:line-through'><td>Oats<td>old<td>9<tr><td>Rye<td>wet<td>4</table>"
    markdown = "Crop|Note|Kilos\n-|-|-\n|Hay|~~dry~~|3|\n|~~Oats~~|~~old~~|~~9~~|\n|Rye|wet|4|"
    word = table(
        map(run, ["Crop", "Note", "Kilos"]),
        [run("Hay"), run("dry", "<strike/>"), run("3")],
        [run(text, "<strike/>") for text in ("Oats", "old", "9")],
        map(run, ["Rye", "wet", "4"]),
    )
    for source, name in [(html, "a.html"), (markdown, "a.md"), (word_xml(word), "a.docx")]:
        assert outline(read(source, name)) == expected


@pytest.mark.parametrize(
    ("base", "raised", "text"),
    [
        ("x", "2", "x^2"),
        ("6.02 × 10", "-23", "6.02 × 10^-23"),
        ("(1+r)", "n+1", "(1+r)^(n+1)"),
        ("40 km", "2", "40 km²"),
        ("the 22", "nd", "the 22nd"),
        ("1,204,000", "3", "1,204,000 [^3]"),
        ("in 1998", "a", "in 1998 [^a]"),
        ("Revenue", "(1)", "Revenue [^1]"),
        ("as shown.", "4,5", "as shown. [^4,5]"),
        ("$19", "99", "$19.99"),
        ("Tedder", "®", "Tedder®"),
    ],
)
def test_raised_text_keeps_its_meaning(base, raised, text):
    assert outline(read(f"<p>{base}<sup>{raised}</sup>", "a.html")) == [text]
    assert outline(read(word_xml(f"<p>{run(base)}{run(raised, RAISED)}</p>"), "a.docx")) == [text]


def test_notes_on_a_cell_are_no_part_of_its_value():
    body = table(
        map(run, ["Town", "People"]),
        [run("Ely"), run("20,112") + run("1", RAISED)],
        [run("Hull"), run("267,014") + '<r><commentReference id="0"/></r>'],
    )
    document = read(
        word_xml(body, comments=f'<comment id="0" author="Ada"><p>{run("Too low?")}</p></comment>'), "a.docx"
    )
    rows = [["Ely", "20,112"], ["Hull", "267,014"]]
    assert outline(document) == [([["Town", "People"]], rows), "Comment by Ada: Too low?"]
    assert document.blocks[0].rows[0].text == "Ely\t20,112 [^1]"


def test_equations_keep_their_brackets():
    power = f"<sSup><e><d><e>{run('1+r')}</e></d></e><sup>{run('n')}</sup></sSup>"
    root = f"<rad><deg/><e><sSub><e>{run('x')}</e><sub>{run('i')}</sub></sSub></e></rad>"
    word = f"<p><oMath>{run('P')}{power}{run('=')}<f><num>{run('a+b')}</num><den>{root}</den></f></oMath></p>"
    assert outline(read(word_xml(word), "a.docx")) == ["P(1+r)^n= (a+b)/(√(x_i))"]
    html = "<p><math><msup><mi>e</mi><mrow><mn>2</mn><mi>x</mi></mrow></msup><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"
    assert outline(read(html, "a.html")) == ["e^(2x) 1/2"]


def test_a_ticked_box_is_told_from_an_empty_one():
    box = '<r><fldChar><ffData><checkBox><default val="1"/>{}</checkBox></ffData></fldChar></r>'.format
    sign = '<r><sym font="Wingdings" char="{}"/></r>'.format
    field = r"{{\field{{\*\fldinst FORMCHECKBOX {{\*\formfield{{\fftype1\ffres25\ffdefres{}}}}}}}{{\fldrslt}}}}".format
    for source, name in [
        (word_xml(f"<p>{box(UNCHECKED)}{run('Hay ')}{box('')}{run('Rye')}</p>"), "a.docx"),
        (word_xml(f"<p>{sign('F0A8')}{run(' Hay ')}{sign('F0FE')}{run(' Rye')}</p>"), "a.docx"),
        ("<p><input type=checkbox>Hay<input type=radio checked>Rye<input type=hidden value=x>", "a.html"),
        (rf"{{\rtf1 {field(0)}Hay {field(1)}Rye\par}}", "a.rtf"),
    ]:
        assert outline(read(source, name)) == ["☐ Hay ☒ Rye"]


def test_a_struck_clause_keeps_its_number_and_a_deleted_one_does_not():
    levels = '<lvl ilvl="0"><lvlText val="%1."/></lvl><lvl ilvl="1"><lvlText val="%1.%2"/></lvl>'
    numbering = f'<abstractNum abstractNumId="0">{levels}</abstractNum><num numId="1"><abstractNumId val="0"/></num>'
    clause = '<p><pPr><numPr><ilvl val="{}"/><numId val="1"/></numPr>{}</pPr>{}</p>'.format
    body = clause(0, "", run("Hay")) + clause(1, "", run("Old", "<strike/>")) + clause(1, "<rPr><del/></rPr>", "")
    assert outline(read(word_xml(body + clause(1, "", run("Dry")), numbering=numbering), "a.docx")) == [
        "1. Hay",
        "1.2 Dry",
    ]


def test_slides_with_struck_text_and_comments():
    deck = pptx.Presentation()
    title = deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text_frame.paragraphs[0]
    for text in ("Mow in ", "May", "June"):
        (piece := title.add_run()).text = text
        piece.font._element.set("strike", "sngStrike" if text == "May" else "noStrike")
    parts = unzipped(saved(deck))
    for index, kind in [
        ("ppt/slides/_rels/slide1.xml.rels", "comments"),
        ("ppt/_rels/presentation.xml.rels", "authors"),
    ]:
        link = f'<Relationship Id="x" Type="x/{kind}" Target="/{kind}.xml"/></Relationships>'
        parts[index] = parts[index].replace(b"</Relationships>", link.encode())
    reply = f'<replyLst><reply authorId="2"><txBody><p>{run("No")}</p></txBody></reply></replyLst>'
    parts["comments.xml"] = f'<cmLst><cm authorId="1">{reply}<text>Late?</text></cm></cmLst>'
    parts["authors.xml"] = '<authorLst><author id="1" name="Ada"/><author id="2" name="Ben"/></authorLst>'
    assert outline(read(zipped(parts), "a.pptx")) == ["# Mow in June", "Comment by Ada: Late?", "Comment by Ben: No"]


@pytest.mark.parametrize(
    "body",
    [
        "<noscript>Bitte aktivieren Sie JavaScript.</noscript>",
        "<div id=app>Loading…</div>",
        "<nav><a href=/>Home</a></nav><h1>Hay shop</h1><app-root></app-root>",
        "<p>This site requires JavaScript.",
    ],
)
def test_a_page_that_needs_scripts_is_not_read(body):
    with pytest.raises(UnreadableError, match="scripts"):
        read(f"<html><title>Shop</title><body>{body}<script src=a.js></script>", "a.html")


def test_a_part_that_scripts_fill_is_named():
    text = f"<p>{'Hay is dry. ' * 30}<script src=a.js></script>"
    assert read(f"{text}<noscript>Enable JavaScript for comments</noscript>", "a.html").warnings == []
    assert "scripts" in read(f"{text}<table><tr><th>Crop<th>Kilos<tbody id=rows></table>", "a.html").warnings[0]


def test_letters_that_may_be_misread_are_named():
    mixed = "Das Heu ist trocken, Grüße.\n".encode() + "Der Hafer wächst für Müller.\n".encode("cp1252")
    assert "mixes UTF-8" in read(mixed, "a.txt").warnings[0]
    assert "guessed" in read("Può essere null".encode("cp1252"), "a.txt").warnings[0]
    assert read("Der Hafer wächst für Müller.".encode("cp1252"), "a.txt").warnings == []


def mailbox(separator, *flags):
    mails = (
        f"{separator}\n{flag}From: a@b.org\nSubject: {n}\n\nFrom here\nNote: on\n\n" for n, flag in enumerate(flags)
    )
    return "".join(mails)


@pytest.mark.parametrize("separator", ["From ", "From", "From -", "From MAILER-DAEMON", "From \r"])
def test_a_bare_separator_parts_mails(separator):
    found = outline(read(mailbox(separator, "", ""), "Inbox.mbox"))
    assert [each for each in found if str(each).startswith("#")] == ["# 0", "# 1"]


@pytest.mark.parametrize(
    ("kept", "deleted"),
    [
        ("X-Mozilla-Status: 0001", "X-Mozilla-Status: 100b"),
        ("X-Mozilla-Status2: 10000000", "X-Mozilla-Status2: 00200000"),
        ("X-Status: AF", "X-Status: AD"),
        ("X-Evolution: 00000001-0010", "X-Evolution: 00000002-0012"),
        ("X-Gmail-Labels: Inbox,Trash talk", "X-Gmail-Labels: Opened,Trash"),
    ],
)
def test_mail_that_is_marked_as_deleted_is_left_out(kept, deleted):
    document = read(mailbox("From - Mon Jan 1 10:00:00 2024", f"{deleted}\n", f"{kept}\nBcc: c@d.org\n"), "Inbox")
    assert outline(document)[:2] == ["# 1", ["From: a@b.org", "Bcc: c@d.org"]]
    assert document.warnings == ["left out: mail that is marked as deleted, 1 of 2 messages"]
