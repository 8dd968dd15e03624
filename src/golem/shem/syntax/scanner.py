"""Cuts source text into tokens, and pairs their brackets."""

import bisect
import math
import re
from dataclasses import dataclass

from golem.core.errors import quoted
from golem.shem.diagnostics import Source, Spot, rejection
from golem.shem.syntax.foreign import FOREIGN_SIGNS

MAX_TOKENS = 25_000
MAX_OPEN_BRACKETS = 64
MAX_WHOLE_NUMBER = 2**63 - 1
MAX_NUMBER_CHARACTERS = 40
MAX_NAME_CHARACTERS = 100
SPLIT_IT = "Split it into files and load them with use."
MILLISECONDS = {"t": 50, "ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000}

_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_TOKEN = re.compile(
    rf"""(?P<space>[\s\ufeff]+)
    |///(?!/)(?P<doc>[^\n]*)
    |(?P<comment>//[^\n]*|/\*.*?\*/)
    |(?P<number>(?:{_DIGITS}(?:\.{_DIGITS})?|(?<!\.)\.{_DIGITS})(?:[eE][-+]?[0-9]+)?)(?P<unit>\w*)
    |(?P<word>[^\W\d]\w*)
    |(?P<quote>["'`])
    |(?P<foreign>/\*|\*\*|\.\.\.?)
    |(?P<sign>(?<=[\w\]])(?:\+\+|--)(?![\w(.\["'])
        |[=!]==?|=>|[-+*/%<>]=|&&|\|\||\?\?|\?\.(?![0-9])|[-+*/%<>=!?:;,.(){{}}\[\]])""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.S)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_STRETCH = {
    '"': re.compile(r'(?:[^"\\$\n]|\\.|\$(?!\{))*', re.DOTALL),
    "'": re.compile(r"(?:[^'\\$\n]|\\.|\$(?!\{))*", re.DOTALL),
    "`": re.compile(r"(?:[^`\\$]|\\.|\$(?!\{))*", re.DOTALL),
}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "${": "}"}


@dataclass(slots=True)
class Token:
    kind: str
    """A sign as it is written, or: word, number, duration, string, template, text, end of ..."""
    text: str
    at: Spot
    value: int | float | str = ""
    doc: str = ""
    starts_line: bool = False
    is_tight: bool = False
    """Nothing stands between it and the token before."""
    closer: int = 0
    """Where in the list the bracket or template that this opens is closed."""
    type: str = ""
    """The grammar's terminal, once the parser has settled on one."""


def scan(source: Source) -> list[Token]:
    """The last token is the `end of file`."""
    return _Scanner(source).run()


class _Scanner:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._text = source.text
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", source.text))]
        self._tokens: list[Token] = []
        self._open: list[Token] = []
        self._doc: list[str] = []
        self._offset = 0
        self._last_end = 0

    def run(self) -> list[Token]:
        while self._offset < len(self._text):
            self._step()
            if len(self._tokens) > MAX_TOKENS:
                message = f"The source has more than {MAX_TOKENS:,} words and signs."
                raise rejection(self._tokens[-1].at, message, SPLIT_IT)
        if self._open:
            raise self._unclosed(self._open[-1])
        self._add("end of file", self._last_end, self._last_end)
        return self._tokens

    def _step(self) -> None:
        start = self._offset
        found = _TOKEN.match(self._text, start)
        if found is None or found["foreign"]:
            sign = found[0] if found else self._text[start]
            if sign == "/*":
                raise rejection(self._spot(start), "This comment never ends.", "End it with */.")
            raise rejection(
                self._spot(start), f"Unexpected {quoted(sign)}.", FOREIGN_SIGNS.get(sign, "")
            )
        self._offset = found.end()
        if found["doc"] is not None:
            self._doc.append(found["doc"].strip())
        elif found["number"]:
            self._number(found)
        elif found["word"]:
            if len(found[0]) > MAX_NAME_CHARACTERS:
                message = f"A name has at most {MAX_NAME_CHARACTERS} characters."
                raise rejection(self._spot(start), message)
            self._add("word", start, found.end(), found[0])
        elif found["quote"]:
            self._string(start)
        elif found["sign"]:
            self._sign(found[0], start)

    def _number(self, found: re.Match[str]) -> None:
        digits, unit, at = found["number"], found["unit"], self._spot(found.start())
        if unit and unit not in MILLISECONDS:
            raise rejection(
                at,
                f"{quoted(found[0])} is neither a number nor a duration.",
                "A duration has one unit, of t (ticks), ms, s, m and h: 20t, 1.5s, 1m + 30s.",
            )
        value: float = math.inf
        if len(digits) <= MAX_NUMBER_CHARACTERS:
            value = int(digits) if digits.replace("_", "").isdigit() else float(digits)
        if unit:
            value = float(value * MILLISECONDS[unit])
        if math.isinf(value) or (isinstance(value, int) and value > MAX_WHOLE_NUMBER):
            raise rejection(at, "This number is too large or has too many digits.")
        self._add("duration" if unit else "number", found.start(), found.end(), value)

    def _sign(self, sign: str, start: int) -> None:
        if sign not in _CLOSERS.values():
            token = self._add(sign, start, self._offset)
            if sign in _CLOSERS:
                self._push(token)
            return
        if not self._open:
            raise rejection(self._spot(start), f"This {sign!r} closes nothing.", "Remove it.")
        opener = self._open.pop()
        if _CLOSERS[opener.kind] != sign:
            raise rejection(
                self._spot(start),
                f"Expected {_CLOSERS[opener.kind]!r} before {sign!r}.",
                f"The {opener.kind!r} at line {opener.at.line}, column {opener.at.column} "
                "is still open.",
            )
        opener.closer = len(self._tokens)
        self._add("end of ${" if opener.kind == "${" else sign, start, self._offset)
        if opener.kind == "${":
            self._template()

    def _string(self, start: int) -> None:
        quote = self._text[start]
        end = self._stretch_end(quote)
        if self._text.startswith(quote, end):
            self._add("string", start, end + 1, self._unescaped(start + 1, end))
            self._offset = end + 1
        else:
            self._push(self._add("template", start, start + 1))
            self._template()

    def _template(self) -> None:
        """Reads on to the next `${`, or to the closing quote."""
        opener, start = self._open[-1], self._offset
        end = self._stretch_end(opener.text)
        if end > start:
            self._add("text", start, end, self._unescaped(start, end))
        if self._text.startswith("${", end):
            self._push(self._add("${", end, end + 2))
        elif self._text.startswith(opener.text, end):
            self._open.pop().closer = len(self._tokens)
            self._add("end of string", end, end + 1)
        else:
            raise self._unclosed(opener)
        self._offset = self._last_end

    def _stretch_end(self, quote: str) -> int:
        found = _STRETCH[quote].match(self._text, self._offset)
        return found.end() if found else self._offset

    def _unescaped(self, start: int, end: int) -> str:
        def character(escape: re.Match[str]) -> str:
            if plain := escape[4]:
                return _ESCAPED.get(plain, plain)
            return chr(int(escape[1] or escape[2] or escape[3], 16))

        try:
            text = _ESCAPE.sub(character, self._text[start:end])
            return text.encode("utf-16", "surrogatepass").decode("utf-16")  # joins \ud83d\ude00
        except ValueError:
            message = "This string holds a code that is no character."
            raise rejection(self._spot(start), message, r"Check its \u escapes.") from None

    def _unclosed(self, opener: Token) -> Exception:
        holes = [token for token in self._open if token.kind == "${"]
        if opener.kind != "template":
            closer = _CLOSERS[opener.kind]
            return rejection(
                opener.at, f"This {opener.kind!r} is never closed.", f"Add {closer!r}."
            )
        if holes:
            return rejection(holes[-1].at, "This '${' is never closed.", "Add '}'.")
        advice = f"End it with {opener.text} on the same line. A line break is written \\n."
        return rejection(opener.at, "This string never ends.", advice)

    def _push(self, token: Token) -> None:
        self._open.append(token)
        if len(self._open) > MAX_OPEN_BRACKETS:
            raise rejection(
                token.at,
                f"Brackets are nested more than {MAX_OPEN_BRACKETS} deep.",
                "Move the inner part into a variable or a script of its own.",
            )

    def _add(self, kind: str, start: int, end: int, value: int | float | str = "") -> Token:
        token = Token(kind, self._text[start:end], self._spot(start), value)
        token.doc = "\n".join(self._doc).strip()
        token.starts_line = not self._tokens or self._text.find("\n", self._last_end, start) >= 0
        token.is_tight = start == self._last_end
        self._tokens.append(token)
        self._doc.clear()
        self._last_end = end
        return token

    def _spot(self, offset: int) -> Spot:
        line = bisect.bisect_right(self._line_starts, offset)
        return Spot(self._source, line, offset - self._line_starts[line - 1] + 1)
