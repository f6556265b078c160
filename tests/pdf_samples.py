"""Build small PDFs whose layout is known, and look at what was read from them."""

import io
import random
from pathlib import Path

import pypdfium2
import reportlab
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from tedder.documents.document import Heading, Paragraph, Table
from tedder.documents.limits import Limits
from tedder.documents.pdf import read_pdf

WIDTH, HEIGHT = 612, 792
PLAIN, BOLD, UNICODE = "Helvetica", "Helvetica-Bold", "Vera"
pdfmetrics.registerFont(TTFont(UNICODE, Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"))

WORDS = "the farmer turns damp hay over a wide meadow while clouds gather and horses rest near barns"


def prose(seed, sentences=4):
    """Sentences that differ for each seed."""
    chance = random.Random(seed)
    return " ".join(" ".join(chance.choices(WORDS.split(), k=11)).capitalize() + "." for _ in range(sentences))


class Page:
    """Text placed by its distance from the top left corner."""

    def __init__(self):
        self.marks = []

    def text(self, x, y, text, size=10, font=PLAIN, right=False):
        shift = pdfmetrics.stringWidth(text, font, size) if right else 0
        self.marks.append((x - shift, y, text, size, font))
        return self

    def lines(self, x, y, lines, size=10):
        for index, line in enumerate(lines):
            self.text(x, y + 1.2 * size * index, line, size)
        return self

    def wrap(self, x, y, text, width=468):
        return self.lines(x, y, simpleSplit(text, PLAIN, 10, width))

    def rows(self, xs, y, rows, font=PLAIN, pitch=14):
        for index, row in enumerate(rows):
            for x, cell in zip(xs, row, strict=True):
                if cell:
                    self.text(x, y + pitch * index, cell, font=font)
        return self

    def reorder(self, order):
        """Change the drawing order, which must make no difference to the reader."""
        if order == "shuffled":
            random.Random(1).shuffle(self.marks)
        elif order == "by row":
            self.marks.sort(key=lambda mark: (mark[1], mark[0]))
        elif order == "by column":
            self.marks.sort(key=lambda mark: mark[:2])
        return self

    def draw(self, canvas):
        for x, y, text, size, font in self.marks:
            canvas.setFont(font, size)
            canvas.drawString(x, HEIGHT - y, text)


def build(*pages, title=None, **options):
    """A PDF of pages, each a Page or a function that draws on a canvas."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=(WIDTH, HEIGHT), **options)
    if title:
        canvas.setTitle(title)
    for page in pages:
        getattr(page, "draw", page)(canvas)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def scan(page, turn=0, stamp=None):
    """A page that holds only a picture of ``page``, turned by some degrees."""
    with pypdfium2.PdfDocument(build(page)) as pdf:
        picture = pdf[0].render(scale=2.5, grayscale=True).to_pil().copy()
    picture = picture.rotate(turn, expand=turn % 90 == 0, fillcolor=255)
    size = (picture.width / 2.5, picture.height / 2.5)

    def draw(canvas):
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(picture), 0, 0, *size)
        if stamp:
            canvas.drawString(400, 30, stamp)

    return draw


def mapped(text, meanings):
    """A PDF that shows ``text`` in a font which says that its characters have other meanings."""
    pairs = [f"<{ord(code):02X}> <{meaning.encode('utf-16-be').hex()}>\n" for code, meaning in meanings.items()]
    ranges = "begincmap 1 begincodespacerange <00> <FF> endcodespacerange"
    cmap = f"{ranges} {len(pairs)} beginbfchar\n{''.join(pairs)}endbfchar endcmap".encode()
    content = b"BT /F 14 Tf 72 700 Td (%s) Tj ET" % text.encode()
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        b"<</Length %d>>stream\n%s\nendstream" % (len(content), content),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 6 0 R>>",
        b"<</Length %d>>stream\n%s\nendstream" % (len(cmap), cmap),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def read(*pages, **options):
    return read_pdf(build(*pages, **options), Limits())


def paragraphs(document):
    return [block.text for block in document.blocks if isinstance(block, Paragraph)]


def headings(document):
    return [(block.level, block.text) for block in document.blocks if isinstance(block, Heading)]


def tables(document):
    return [block for block in document.blocks if isinstance(block, Table)]


def cells(rows):
    return [row.cells for row in rows]
