"""Text in, tree out."""

import functools
import re
from importlib import resources
from typing import TYPE_CHECKING, Any

from golem.shem.diagnostics import Source, Spot, rejection
from golem.shem.syntax import tree
from golem.shem.syntax.complaints import check_break, unexpected
from golem.shem.syntax.readings import END, Readings
from golem.shem.syntax.scanner import SPLIT_IT, Token, scan

if TYPE_CHECKING:
    from lark import Lark

MAX_SOURCE_CHARACTERS = 100_000
MAX_TREE_DEPTH = 150
"""Whatever walks the tree by recursion relies on this."""
MAX_PARSER_STACK = 6 * MAX_TREE_DEPTH


def parse(text: str, name: str = "script") -> tree.File:
    """Raises `Rejected` at the first mistake. Messages call the text `name`."""
    source = Source(name, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    if len(source.text) > MAX_SOURCE_CHARACTERS:
        raise rejection(
            Spot(source, 1, 1),
            f"The source has {len(source.text):,} characters; the most is "
            f"{MAX_SOURCE_CHARACTERS:,}.",
            SPLIT_IT,
        )
    items = _Parser(scan(source)).run()
    _check_depth(items)
    return tree.File(
        source,
        tuple(item for item in items if isinstance(item, tree.Use)),
        tuple(item for item in items if isinstance(item, tree.Script)),
        tuple(item for item in items if isinstance(item, tree.Reflex)),
        tuple(item for item in items if isinstance(item, tree.Statement)),
    )


@functools.cache
def _grammar() -> "Lark":
    from lark import Lark

    from golem.shem.syntax.builder import Builder

    text = resources.files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(text, parser="lalr", lexer="basic", transformer=Builder())


class _Parser:
    """Feeds lark one token at a time, each under the first of its readings that fits."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._state: Any = _grammar().parse_interactive("").parser_state
        self._table = self._state.parse_conf.states

    def run(self) -> tuple[tree.Node, ...]:
        readings = Readings(self._tokens)
        items: tuple[tree.Node, ...] = ()
        starts_statement = False
        for index, token in enumerate(self._tokens):
            reading = next((each for each in readings.of(index) if self._fits(*each)), None)
            if reading is None:
                raise unexpected(self._tokens, index, self._fits)
            if len(reading) > 1:
                check_break(self._tokens[index - 1], token, starts_statement)
                self._state.feed_token(Token(";", "", token.at, type=END))
            token.type = reading[-1]
            starts_statement = token.type == "NAME" and self._fits("LET")
            items = self._state.feed_token(token, is_end=token.type == "$END")
            if len(self._state.state_stack) > MAX_PARSER_STACK:
                raise _too_deep(token.at)
        return items

    def _fits(self, *terminals: str) -> bool:
        """A dry run: LALR may reduce on a terminal that it then refuses."""
        stack = self._state.state_stack.copy()
        for terminal in terminals:
            while True:
                if terminal not in self._table[stack[-1]]:
                    return False
                _, target = self._table[stack[-1]][terminal]
                if isinstance(target, int):
                    stack.append(target)
                    break
                del stack[len(stack) - len(target.expansion) :]
                stack.append(self._table[stack[-1]][target.origin.name][1])
                if terminal == "$END" and stack[-1] == self._state.parse_conf.end_state:
                    return True
        return True


def _check_depth(items: tuple[tree.Node, ...]) -> None:
    level = list(items)
    for _ in range(MAX_TREE_DEPTH):
        level = [child for node in level for child in tree.children(node)]
    if level:
        raise _too_deep(level[0].at)


def _too_deep(at: Spot) -> Exception:
    return rejection(
        at,
        f"This is nested or chained more than {MAX_TREE_DEPTH} deep.",
        "Break it into steps, with variables or scripts.",
    )
