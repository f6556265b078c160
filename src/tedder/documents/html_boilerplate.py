"""Remove what a visitor does not read: hidden elements, menus, banners and the site's frame.

A stray menu costs little and a lost article costs everything, so names alone remove only what is
short or mostly links, and nothing is removed that holds the bulk of the page's prose.
"""

import re

from tedder.core.regex import regex
from tedder.documents.html_tree import HEADINGS, Element

_NEVER_TEXT = {
    *("script", "style", "title", "template", "svg", "iframe", "datalist", "textarea"),
    *("audio", "video", "canvas", "noembed", "noframes", "annotation", "annotation-xml", "rp", "rt"),
}
_HIDING_STYLE = regex(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_HIDING_CLASSES = {
    *("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "skip-link", "headerlink"),
    *("mw-editsection", "mw-jump", "mw-jump-link", "mw-cite-backlink", "linenos", "pagenum"),
}
_CHROME_TAGS = {"nav", "dialog", "noscript"}
_CHROME_ROLES = {"navigation", "search", "dialog", "alertdialog", "menu", "menubar", "toolbar", "contentinfo"}
_CONTAINERS = {"div", "section", "aside", "ul", "ol", "form", "header", "footer", "menu", "td", "table", "p"}
_CONSENT = regex(r"cookie|consent|gdpr|onetrust|didomi|usercentrics")
_BANNER = regex(r"banner|notice|bar\b|popup|modal|overlay|dialog|notif|hinweis|law|warning|consent|message")
_ASKS_CONSENT = regex(r"\b(?:we use|uses?|using|verwende\w+|nutz\w+|accept|akzeptier\w+)\b.{0,40}cookies", re.I)
_LINK_BOX = regex(
    r"\b(?:nav|navi|navbar|navbox|navigation|\w*menu|\w*nav|breadcrumbs?|sidebar|\w*footer|header|masthead|toc"
    r"|share|sharing|social|related|pagination|pager|tags|catlinks|toolbar|teasers?|promo|widget)\b"
)
_FURNITURE = regex(r"(?:(?:site|page|global|main|print)[-_]?)?footer|ads?|advert\w*|breadcrumbs?|newsletter.*")


def remove_invisible(root: Element) -> None:
    """What no one sees, in a web page, a book or an email."""
    page = _Page(root)
    _prune(root, page, chrome=False)


def remove_chrome(root: Element) -> None:
    _prune(root, _Page(root), chrome=True)


class _Page:
    def __init__(self, root: Element) -> None:
        self.prose = _prose(root)
        landmarks = [node for node in root.walk() if isinstance(node, Element) and _is_landmark(node)]
        self.article = max(landmarks, key=_prose, default=None)

    def depends_on(self, element: Element) -> bool:
        """Whether the article is, or may be, in this element."""
        prose = _prose(element)
        if element.tag in ("html", "body") or (prose and "main" in (element.tag, *element.tags)):
            return True
        if prose * 2 <= self.prose:
            return False
        return bool(element.tags & {"h1", "article"}) or prose >= (2000 if self.article else 500)

    @property
    def has_clear_article(self) -> bool:
        return self.article is not None and _prose(self.article) * 2 > self.prose


def _prune(root: Element, page: _Page, chrome: bool) -> None:
    stack = [(root, False)]
    while stack:
        parent, in_article = stack.pop()
        kept = []
        for child in parent.children:
            if isinstance(child, Element):
                if child.tag in _NEVER_TEXT:
                    continue
                unwanted = _is_chrome(child, parent, page, in_article) if chrome else _is_hidden(child)
                if unwanted and not page.depends_on(child):
                    continue
                stack.append((child, in_article or _is_landmark(child)))
            kept.append(child)
        parent.children = kept


def _is_hidden(element: Element) -> bool:
    if not element.attributes:
        return False
    # A closed tab or accordion is one click away, and a formula is hidden behind its picture.
    if element.get("role") in ("tabpanel", "region") or element.get("hidden") == "until-found":
        return False
    if element.tag == "span" and "math" in element.tags:
        return False
    classes = element.get("class").split()
    return (
        "hidden" in element.attributes
        or element.get("aria-hidden") == "true"
        or bool(_HIDING_STYLE.search(element.get("style")))
        or not _HIDING_CLASSES.isdisjoint(classes)
        or (element.tag == "sup" and "reference" in classes)
        # Utility classes such as "hidden md:block" hide an element only on small screens.
        or classes == ["hidden"]
    )


def _is_chrome(element: Element, parent: Element, page: _Page, in_article: bool) -> bool:
    if element.tag in _CHROME_TAGS or element.get("role") in _CHROME_ROLES:
        return True
    if element.tag == "button":
        # An accordion's button holds its question.
        opens_panel = "aria-expanded" in element.attributes and element.length > 20
        return not (parent.tag in HEADINGS or parent.tag in ("th", "td") or opens_panel)
    if element.tag not in _CONTAINERS or not element.length:
        return False
    names = f"{element.get('id')} {element.get('class')}".lower()
    if _CONSENT.search(names) and _is_consent_banner(element, names, in_article):
        return True
    if "h1" in element.tags and (in_article or element.link_length * 2 < element.length or not page.article):
        return False
    is_links = element.link_length > 0.6 * element.length
    if is_links and _LINK_BOX.search(names.replace("_", " ")):
        return True
    is_furniture = element.length < 1500 and any(map(_FURNITURE.fullmatch, names.split()))
    if in_article:
        return is_links and (is_furniture or element.tag in ("aside", "footer"))
    return _is_frame(element, parent, page, is_links) or (is_furniture and not _is_titled_section(element))


def _is_frame(element: Element, parent: Element, page: _Page, is_links: bool) -> bool:
    """For an element outside the article."""
    if element.tag == "footer":
        return parent.tag not in ("blockquote", "figure", "section")
    if element.tag in ("header", "aside") or element.get("role") in ("banner", "complementary"):
        return is_links or page.has_clear_article or "nav" in element.tags
    return is_links and page.has_clear_article and "article" not in element.tags


def _is_consent_banner(element: Element, names: str, in_article: bool) -> bool:
    """A recipe for cookies or a chapter on informed consent carries the same names."""
    if element.length > 5000 or "h1" in element.tags:
        return False
    if "button" in element.tags:
        return not in_article or bool(_ASKS_CONSENT.search(element.text()))
    if _is_titled_section(element):
        return False
    return bool(_ASKS_CONSENT.search(element.text()) or ("cookie" in names and _BANNER.search(names)))


def _is_titled_section(element: Element) -> bool:
    """Generators name a section after its heading, whatever that says."""
    is_section = element.tag == "section" or "section" in element.get("class").split()
    return is_section and not element.tags.isdisjoint(HEADINGS)


def _is_landmark(element: Element) -> bool:
    return element.tag in ("main", "article") or element.get("role") == "main"


def _prose(element: Element) -> int:
    return element.length - element.link_length
