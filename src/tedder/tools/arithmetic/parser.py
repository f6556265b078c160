"""Tokens as a tree, and the tree written out again."""

import re
from dataclasses import dataclass

from tedder.core.errors import UsageError

MAX_DEPTH = 30
EXAMPLE = 'Write the sum like "12% of 80" or "(3 + 4) * 2".'

CONSTANTS = ("pi", "e")
_FUNCTIONS = frozenset("sqrt cbrt ln log exp abs sin cos tan asin acos atan factorial square cube round".split())
_LISTS = frozenset("sum product average median difference distance quotient".split())
_BINDING = {"asshare": 1, "divisible": 3, "roundto": 1, "+": 2, "-": 2, "*": 3, "/": 3, "mod": 3, "of": 3, "off": 3}
_BINDING |= {"nthroot": 5, "logbase": 5, "^": 5}
_SIGN, _TIGHT = 4, 6
_FORMS = {"asshare": "{} as a percentage of {}", "roundto": "{} to {} decimal places", "^": "{}^{}", "negate": "-{}"}
_FORMS |= {"divisible": "{} mod {}"}
_FORMS |= {"nthroot": "root {} of {}", "logbase": "log base {} of {}", "%": "{}%", "!": "{}!", "degrees": "{}°"}


@dataclass(frozen=True)
class Term:
    """An operation on its parts or, with no parts, a number or a constant."""

    name: str
    parts: tuple["Term", ...] = ()

    def __str__(self) -> str:
        if not self.parts:
            return self.name
        if self.name in _FUNCTIONS | _LISTS:
            return f"{self.name}({', '.join(map(str, self.parts))})"
        from_right = self.name == "^"
        first = self.parts[0]._within(self._binding + from_right)
        rest = [part._within(self._binding + (not from_right)) for part in self.parts[1:]]
        return _FORMS.get(self.name, f"{{}} {self.name} {{}}").format(first, *rest)

    @property
    def _binding(self) -> int:
        return _SIGN if self.name == "negate" else _BINDING.get(self.name, _TIGHT)

    def _within(self, binding: int) -> str:
        return f"({self})" if self._binding < binding else str(self)


def parse(tokens: list[str]) -> Term:
    parser = _Parser(tokens)
    term = parser.expression()
    if parser.peek():
        raise _unexpected(parser.peek())
    return term


def _is_number(token: str) -> bool:
    return bool(re.match(r"\.?[0-9]", token)) and token.isascii()


def _unexpected(token: str) -> UsageError:
    return UsageError(f'I cannot read "{token}" there. {EXAMPLE}' if token else f"The sum is not complete. {EXAMPLE}")


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._left = tokens[::-1]
        self._depth = 0

    def peek(self, ahead: int = 0) -> str:
        return self._left[-1 - ahead] if ahead < len(self._left) else ""

    def _take(self, *tokens: str) -> bool:
        return self.peek() in tokens and bool(self._left.pop())

    def expression(self, least: int = 1) -> Term:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise UsageError(f"The sum is nested more than {MAX_DEPTH} deep. Work it out in parts.")
        term = self._operand()
        while _BINDING.get(name := self._operator(), 0) >= least:
            self._take(name, "%")
            if name in ("nthroot", "logbase"):
                self._take("of")
            term = Term(name, (term, self.expression(_BINDING[name] + (name != "^"))))
        self._depth -= 1
        return term

    def _operator(self) -> str:
        if self.peek() in ("(", "sqrt", *CONSTANTS):
            return "*"
        return "mod" if self.peek() == "%" else self.peek()

    def _operand(self) -> Term:
        if self._take("-"):
            return Term("negate", (self.expression(_SIGN),))
        if self._take("+"):
            return self.expression(_SIGN)
        term = self._atom()
        # A percent sign before a number is the remainder, as in 10 % 3.
        while self.peek() in ("!", "degrees") or (self.peek() == "%" and not _is_number(self.peek(1))):
            term = Term(self._left.pop(), (term,))
        return term

    def _atom(self) -> Term:
        token = self._left.pop() if self._left else ""
        if _is_number(token) or token in CONSTANTS:
            return Term(token)
        if token == "(":
            return self._closed(self.expression())
        if token in _FUNCTIONS:
            self._take("of")
            return Term(token, (self._closed(self.expression()) if self._take("(") else self.expression(_SIGN),))
        if token in _LISTS:
            return self._list(token)
        raise _unexpected(token)

    def _list(self, name: str) -> Term:
        is_bracketed = not self._take("of") and self._take("(")
        parts = [self.expression()]
        while self._take(",", "and") or _is_number(self.peek()):
            self._take("and")
            parts.append(self.expression())
        if len(parts) == 1 and name == "sum" and parts[0].name == "+":
            return self._closed(parts[0]) if is_bracketed else parts[0]
        if len(parts) < 2 or (len(parts) > 2 and name in ("difference", "distance", "quotient")):
            raise UsageError(f'That is not the right count of numbers. Write it like "the {name} of 12 and 4".')
        term = Term(name, tuple(parts))
        return self._closed(term) if is_bracketed else term

    def _closed(self, term: Term) -> Term:
        if self._take(")"):
            return term
        raise _unexpected(self.peek()) if self.peek() else UsageError('A bracket is left open. Add the missing ")".')
