"""Rewrites `goto 100 64 100; craft stick count=4` to Shem. What is Shem already stays as it is."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from golem.shem.host import ANY, Parameter, Type

_QUOTED = r"""(?<!\w)(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`)"""
_PIECE = re.compile(rf"{_QUOTED}|(?<!\S)//[^\n]*|/\*.*?\*/|.", re.DOTALL)
_SPEECH = re.compile(r"""\s*(?:say|send_chat|whisper|dm)[ \t]+[^\s"'`(][^;\n]*""")
_COMMAND = re.compile(r"(\s*)(\w+)((?:[ \t]+[^\n]*?)?)([ \t]+timeout[ \t]+\d[\w.]*)?(\s*)")
_COORDINATE = re.compile(r"~?[-+]?\d+(?:\.\d+)?,?|~,?")
_LITERAL = re.compile(r"-?\d[\d_]*(?:\.\d+)?(?:t|ms|s|m|h)?|true|false|none")
_LABELLED = re.compile(r"([a-z_]\w*)=(?!=)(.+)")
_DECLARED = re.compile(r"\b(?:let|const)\s+(\w+)")
KEYWORDS_TOO = ("wait", "log")
PROSE = ("message", "entry", "note", "query", "name")
"""As the last parameter, each takes the rest of the words."""
PLACES = {"pos", "vec"}
TEXTS = {"string", "block", "item", "block_or_group", "item_or_group", "player"}

Signatures = Mapping[str, Sequence[Parameter]]


def is_unfinished(text: str) -> bool:
    """A bracket is still open."""
    return _cut(text)[1] > 0


def statements(text: str) -> list[str]:
    """The outermost ones, and what stands between them. Joined, they are the text."""
    return _cut(text)[0]


def rewrite(
    text: str, signatures: Signatures, variables: Collection[str], globals_: Collection[str]
) -> str:
    """Line for line, so that an error's line is the one that was typed."""
    rewriter = _Rewriter(signatures, {*variables, *_DECLARED.findall(text)}, globals_)
    return "".join(map(rewriter.statement, statements(text)))


def _cut(text: str) -> tuple[list[str], int]:
    """The outermost statements and what stands between them, and how many brackets stay open."""
    parts, depth, offset = [""], 0, 0
    while offset < len(text):
        if not parts[-1] and (speech := _SPEECH.match(text, offset)):  # with any brackets :(
            parts[-1], offset = speech[0], speech.end()
            continue
        piece = next(_PIECE.finditer(text, offset))[0]
        offset += len(piece)
        depth += _opens(piece)
        if depth <= 0 and (piece in (";", "\n") or piece.startswith("//")):
            parts += [piece, ""]
        else:
            parts[-1] += piece
    return parts, depth


def _opens(piece: str) -> int:
    return (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))


def _words(text: str) -> Iterator[tuple[int, str]]:
    """Each with its offset. Quotes and brackets hold a word together."""
    word, depth = "", 0
    for found in _PIECE.finditer(f"{text} "):
        depth += _opens(found[0])
        if not found[0].isspace() or (depth > 0 and found.start() < len(text)):
            word += found[0]
        elif word:
            yield found.start() - len(word), word
            word = ""


def kinds_in(type_: Type) -> set[str]:
    """Of a union's choices, and of a list's elements."""
    return {type_.name, *(kind for inner in type_.arguments for kind in kinds_in(inner))}


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("${", "\\${")


def _triple(words: Sequence[str]) -> str | None:
    """As in the game's commands, `~` is relative to where it stands."""
    if len(words) != 3 or not all(map(_COORDINATE.fullmatch, words)):
        return None
    numbers = [word.rstrip(",").replace("+", "") for word in words]
    parts = (
        f"here.{axis} + {number[1:] or 0}" if number.startswith("~") else number
        for axis, number in zip("xyz", numbers, strict=True)
    )
    return f"({', '.join(parts)})"


class _Rewriter:
    def __init__(
        self, signatures: Signatures, variables: Collection[str], globals_: Collection[str]
    ) -> None:
        self._signatures, self._variables, self._globals = signatures, variables, globals_

    def statement(self, text: str) -> str:
        found = _COMMAND.fullmatch(text)
        if found is None:
            return text
        indent, name, rest, limit, end = found.groups("")
        rest = rest.strip()
        if name == "wait" and re.fullmatch(r"\d+(\.\d+)?", rest):
            return f"{indent}wait {rest}s{limit}{end}"
        if name not in self._signatures or name in (*KEYWORDS_TOO, *self._variables):
            return text
        if self._is_shem(name, rest):
            return text
        arguments = ", ".join(self._arguments(rest, self._signatures[name]))
        return f"{indent}{name}({arguments}){limit}{end}"

    def _is_shem(self, name: str, rest: str) -> bool:
        if name == "say":
            return rest[:1] in ("'", '"', "`", "(") or self._is_code(rest, {"string"})
        takes_a_place = any(PLACES & kinds_in(p.type) for p in self._signatures[name][:1])
        is_a_triple = takes_a_place and _triple(
            rest[1:].partition(")")[0].replace(",", " ").split()
        )
        return rest.startswith("(") and not is_a_triple

    def _arguments(self, text: str, parameters: Sequence[Parameter]) -> Iterator[str]:
        by_name, waiting = {p.name: p for p in parameters}, list(parameters)
        words = list(_words(text))
        while words:
            offset, word = words.pop(0)
            labelled = _LABELLED.fullmatch(word)
            is_prose = len(waiting) == 1 and waiting[0].name in PROSE
            if labelled and (labelled[1] in by_name or not is_prose):
                parameter = by_name.get(labelled[1], Parameter(labelled[1]))
                waiting = [each for each in waiting if each is not parameter]
                yield f"{labelled[1]}: {self._value(labelled[2], parameter.type, words)}"
            elif is_prose and words:
                yield _quoted(text[offset:])
                return
            else:
                type_ = waiting[0].type if waiting else ANY
                waiting = waiting if waiting and waiting[0].is_rest else waiting[1:]
                yield self._value(word, type_, words)

    def _value(self, word: str, type_: Type, following: list[tuple[int, str]]) -> str:
        """A position takes two of the `following` words."""
        kinds = kinds_in(type_)
        if kinds & {*PLACES, "any"}:
            if spaced := _triple([word, *(each for _, each in following[:2])]):
                del following[:2]
                return spaced
            if tight := _triple(word.split(",")):
                return tight
        is_literal = _LITERAL.fullmatch(word) and type_.name not in TEXTS
        if is_literal or word[0] in "\"'`([{" or self._is_code(word, kinds):
            return word
        return _quoted(word)

    def _is_code(self, text: str, kinds: set[str]) -> bool:
        """Where text will do, `food` is a word and not the global."""
        name, *_ = re.split(r"\W", text, maxsplit=1)
        is_alone, is_used = name == text, re.match(r"\w+(\.\w|[(\[]| [-+*/] )", text) is not None
        if name in self._variables:
            return is_alone or is_used
        if name in self._globals:
            return is_used or (is_alone and (bool(kinds & PLACES) or not kinds & TEXTS))
        return name in self._signatures and text.startswith(f"{name}(")
