"""Equations on one line, as people type them: ``P(1+r)^n``, ``(a+b)/2``, ``√x``."""

from collections.abc import Mapping

from tedder.documents.package import Xml, attribute, local_name
from tedder.documents.runs import grouped

# Office's element, the children that hold its parts, and the same thing in MathML.
_OFFICE_FORMS = {
    "f": ("mfrac", "num", "den"),
    "sSup": ("msup", "e", "sup"),
    "sSub": ("msub", "e", "sub"),
    "sSubSup": ("msubsup", "e", "sub", "sup"),
    "limLow": ("munder", "e", "lim"),
    "limUpp": ("mover", "e", "lim"),
    "rad": ("mroot", "e", "deg"),
}
_SCRIPTS = {"msup": "^", "mover": "^", "msub": "_", "munder": "_", "msubsup": "_^", "munderover": "_^"}
_SEPARATORS = {"mtable": "; ", "mtr": ", ", "m": "; ", "mr": ", ", "eqArr": "; ", "oMathPara": "; "}


def office_equation(element: Xml) -> str:
    """Of an ``oMath`` element in Word or PowerPoint, or of a part of one."""

    def part(name: str) -> str:
        child = element.find("{*}" + name)
        return "" if child is None else office_equation(child)

    def sign(name: str, default: str) -> str:
        given = element.find(f"{{*}}{kind}Pr/{{*}}{name}")
        return default if given is None else attribute(given, "val")

    kind = local_name(element)
    if kind == "t":
        return element.text or ""
    if kind in _OFFICE_FORMS:
        tag, *names = _OFFICE_FORMS[kind]
        return joined(tag, list(map(part, names)), {})
    if kind == "nary":
        return f"{joined('msubsup', [sign('chr', '∫'), part('sub'), part('sup')], {})} {part('e')}"
    if kind == "func":
        return f"{part('fName')} {part('e')}"
    parts = [office_equation(child) for child in element if not local_name(child).endswith(("Pr", "del"))]
    if kind == "d":
        signs = {"open": sign("begChr", "("), "separators": sign("sepChr", "|"), "close": sign("endChr", ")")}
        return joined("mfenced", parts, signs)
    return joined(kind, parts, {}) + (sign("chr", "\u0302") if kind == "acc" else "")


def mathml_equation(element: Xml) -> str:
    parts = [mathml_equation(child) for child in element if not local_name(child).startswith("annotation")]
    signs = {str(name): str(value) for name, value in element.items()}
    return joined(local_name(element), parts, signs) if len(element) else (element.text or "").strip()


def joined(tag: str, parts: list[str], attributes: Mapping[str, str]) -> str:
    """One MathML element, given the text of its children."""
    first, *rest = parts or [""]
    if tag in _SCRIPTS:
        return first + "".join(mark + grouped(part) for mark, part in zip(_SCRIPTS[tag], rest, strict=False) if part)
    if tag == "mfrac":
        return f" {'/'.join(map(grouped, parts))} "
    if tag == "mroot" and any(rest):
        return f"{grouped(first)}^(1/{grouped(rest[0])})"
    if tag in ("msqrt", "mroot"):
        return f"√{grouped(''.join(parts).strip())}"
    if tag == "mfenced":
        inner = attributes.get("separators", ",")[:1].join(parts).strip()
        return attributes.get("open", "(") + inner + attributes.get("close", ")")
    return _SEPARATORS.get(tag, "").join(parts)
