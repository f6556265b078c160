"""No regular expression may have a possessive group that Python 3.11.0 to 3.11.4 match wrongly.

When a round of ``(?:...)*+`` fails halfway, those go on from where it failed. An atomic group puts the position back,
so ``(?>...)*+`` is right everywhere. ``(?>(?:...)*)`` is right too, but needs memory for every round.
"""

import ast
import itertools
import json
import re
import subprocess
import sys
from re import _parser

import pytest
from conftest import NO_MODELS, ROOT

FIX = "Write (?>...)*+ in place of (?:...)*+, and likewise for ++, ?+ and {m,n}+."
WHOLE = {"ATOMIC_GROUP", "LITERAL", "NOT_LITERAL", "IN", "ANY"}
"""What cannot fail halfway."""
LIST_COMPILED = """
import gc, importlib, json, pkgutil, re, sys

compiled, compile = set(), re._compile

def listing(pattern, flags):
    made = compile(pattern, flags)
    if sys._getframe(2).f_globals["__name__"].startswith("tedder."):
        compiled.add((made.pattern if isinstance(made.pattern, str) else made.pattern.decode("latin-1"), made.flags))
    return made

re._compile = listing
import tedder

for module in pkgutil.walk_packages(tedder.__path__, "tedder."):
    try:
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    except ModuleNotFoundError as error:  # Of an extra.
        assert not error.name.startswith("tedder")
for constant in gc.get_objects():
    if type(constant) is tedder.core.regex._Lazy:
        constant.flags  # It is compiled now.
with tedder.Tedder(sys.argv[1], **json.loads(sys.argv[2])) as app:
    assert not app.add(*sys.argv[3:]).failed
    for question in ("How much is the rent?", "How many errors were there on 3 March?", "I live in Lima."):
        app.ask(question)
print(json.dumps(list(compiled)))
"""


def has_possessive_group(pattern, flags=0):
    return _holds_one(_parser.parse(pattern, flags))


def _holds_one(node):
    if not isinstance(node, _parser.SubPattern | list | tuple):
        return False
    if isinstance(node, tuple) and node and node[0] is _parser.POSSESSIVE_REPEAT:
        repeated = node[1][2]
        if len(repeated) != 1 or str(repeated[0][0]) not in WHOLE:
            return True
    return any(map(_holds_one, node))


def texts_in(source):
    """Each string with its line. What is put into an f-string stands as a group, since it may be one."""
    nodes = list(ast.walk(ast.parse(source)))
    parts = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            yield node.lineno, "".join(each.value if isinstance(each, ast.Constant) else "(x)" for each in node.values)
        elif isinstance(node, ast.Constant) and node not in parts and isinstance(node.value, str | bytes):
            yield node.lineno, node.value if isinstance(node.value, str) else node.value.decode("latin-1")


def is_faulty(text):
    if not re.search(r"\)\s*(?:[*+?]|\{[^}]*\})\+", text):
        return False
    try:
        return has_possessive_group(text)
    except re.error:  # Part of a pattern, whose group opens elsewhere.
        return True


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('"(?:ab)*+"', True),
        ('b"(ab)++"', True),
        ('"x(?=y|(?:a|bc)?+)"', True),
        ('"(?>(?:ab){2,}+c)*+"', True),
        ('f"{word}*+"', True),
        ('opening + "b)*+"', True),
        ('"(?>ab)*+[ab]++.?+"', False),
        ('"(?>(?:ab)*)"', False),
        (r'r"\)*+[)*+]"', False),
    ],
)
def test_a_possessive_group_is_told_from_what_resembles_it(source, expected):
    assert any(is_faulty(text) for _, text in texts_in(source)) == expected


def test_no_string_in_the_source_has_a_possessive_group():
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for path in (ROOT / "src").rglob("*.py")
        for line, text in texts_in(path.read_text(encoding="utf-8"))
        if is_faulty(text)
    ]
    assert found == [], FIX


def test_no_pattern_that_is_put_together_has_one(tmp_path, write):
    log = (f"2024-03-{n % 9 + 1:02} 10:{n:02}:00 ERROR [oven-{n % 3}] mill.Bake: tray={n} burnt\n" for n in range(50))
    diary = (f"On {n % 28 + 1} March 2024, Ada sold {n + 2} loaves at the market.\n\n" for n in range(50))
    places = [ROOT / "examples", write("oven.log", "".join(log)), write("diary.txt", "".join(diary))]
    command = [sys.executable, "-c", LIST_COMPILED, tmp_path / "home", json.dumps(NO_MODELS), *places]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    compiled = json.loads(ran.stdout)
    assert len(compiled) > 500 and any("loaves" in pattern or "sold" in pattern for pattern, _ in compiled)
    assert [pattern for pattern, flags in compiled if has_possessive_group(pattern, flags)] == [], FIX


@pytest.mark.parametrize("times", ["*", "+", "?", "{0,2}", "{2,}"])
@pytest.mark.parametrize("group", ["ab?c", "a++b|c", "a(?!b)", "(?=a).b*c", "(?>ab)*+c"])
def test_this_python_repeats_an_atomic_group_rightly(group, times):
    possessive, plain = re.compile(f"(?>{group}){times}+"), re.compile(f"(?>{group}){times}")
    for text in map("".join, itertools.product("abc", repeat=5)):
        assert repr(possessive.match(text)) == repr(plain.match(text))
