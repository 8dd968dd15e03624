"""What a token may mean where it stands. The parser takes the first reading that fits.

A statement ends wherever the next token cannot continue it, which is why neither `;` nor a line
break is needed. Most keywords are keywords only where one fits, so `log` can name a log.
"""

from golem.shem.syntax.scanner import Token

END = "_END"
MAX_LOOKAHEAD_STEPS = 100
CONSTANTS = {"true": True, "false": False, "none": None, "null": None, "undefined": None}
RESERVED = {
    *("let", "const", "if", "else", "for", "while", "break", "continue", "return"),
    *("try", "catch", "finally", "and", "or", "not"),
}
STATEMENT_WORDS = {"log", "say", "fail", "wait", "repeat", "timeout", "race", "parallel", "on"}
SOFT_KEYWORDS = STATEMENT_WORDS | {
    *("use", "script", "reflex", "spawn", "of", "until", "when", "priority")
}
LITERALS = {"number", "duration", "string", "template"}

_TERMINALS = {
    **{"(": "LPAR", ")": "RPAR", "[": "LSQB", "]": "RSQB", "}": "RBRACE", ",": "COMMA"},
    **{":": "COLON", "?": "QMARK", ".": "DOT", "?.": "MAYBE_DOT", "=": "EQUAL", "=>": "_ARROW"},
    **{"+": "PLUS", "-": "MINUS", "<": "LESS", ">": "MORE", "!": "NOT", "&&": "AND", "||": "OR"},
    **{"??": "FALLBACK", "++": "STEP", "--": "STEP", "${": "_HOLE", "end of ${": "_HOLE_END"},
    **{"end of string": "_TEMPLATE_END", "end of file": "$END"},
    **dict.fromkeys(("*", "/", "%"), "SCALE"),
    **dict.fromkeys(("+=", "-=", "*=", "/=", "%="), "UPDATE"),
    **dict.fromkeys(("==", "!=", "===", "!==", "<=", ">="), "COMPARE"),
    **{kind: kind.upper() for kind in (*LITERALS, "text")},
}
_JOINING = {"DOT", "MAYBE_DOT", "QMARK", "PLUS", "MINUS", "SCALE", "LESS", "MORE", "COMPARE"} | {
    *("AND", "OR", "FALLBACK")
}
_OPERAND_STARTS = LITERALS | {"word", "(", "[", "{", "-", "!"}

Reading = tuple[str, ...]
"""The token's terminal, after END if a statement ends before it."""


class Readings:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._indents: dict[int, int] = {}
        for token in tokens:
            self._indents.setdefault(token.at.line, token.at.column)

    def of(self, index: int) -> list[Reading]:
        token = self._tokens[index]
        if token.kind == ";":
            return [(END,), ("_EMPTY",)]
        terminals = self._terminals(index)
        going_on: list[Reading] = [(terminal,) for terminal in terminals]
        anew: list[Reading] = [(END, terminal) for terminal in terminals]
        if token.text == "else":
            anew.append(("_LIMIT_ELSE",))  # only if no `if` wants it
        return anew + going_on if self._starts_anew(index) else going_on + anew

    def _terminals(self, index: int) -> list[str]:
        token = self._tokens[index]
        if token.kind == "word":
            is_label = self._kind(index + 1) in (":", "=") or self._kind(index - 1) in (".", "?.")
            return ["LABEL"] * is_label + self._word(index)
        if token.kind == "{":
            is_key = self._kind(index + 1) in ("word", "string", "number")
            is_map = is_key and self._kind(index + 2) in (":", ",")
            return ["MAP", "BLOCK"] if is_map else ["BLOCK", "MAP"]
        if token.kind == "(" and self._kind(token.closer + 1) == "=>":
            return ["LAMBDA", "LPAR"]
        return [_TERMINALS[token.kind]]

    def _word(self, index: int) -> list[str]:
        word = self._tokens[index].text
        if word in CONSTANTS:
            return ["CONSTANT"]
        if word in RESERVED:
            return [word.upper()]
        keyword = self._keyword(word, index) if word in SOFT_KEYWORDS else None
        return [keyword, "NAME"] if keyword else ["NAME"]

    def _keyword(self, word: str, index: int) -> str | None:
        """None if what follows shows that the word is a name."""
        following = self._tokens[index + 1]
        if word in ("spawn", "race", "parallel"):
            return word.upper() if following.kind == "{" else None
        if word == "use":
            return "USE" if following.kind in LITERALS or following.kind == "word" else None
        if following.kind not in _OPERAND_STARTS:
            return None
        if word == "timeout":
            return "TIMEOUT" if self._kind(self._past_expression(index + 1)) == "{" else "LIMIT"
        if word in ("log", "say", "wait") and self._is_called(index):
            is_labelled = self._kind(index + 3) in (":", "=")
            return {"log": "LOG_CALL", "wait": None if is_labelled else "WAIT"}.get(word)
        return word.upper()

    def _is_called(self, index: int) -> bool:
        """`say("a")`, as opposed to `say (1, 2, 3)` and `say("a") + b`."""
        bracket = self._tokens[index + 1]
        return bracket.kind == "(" and bracket.is_tight and not self._joins(bracket.closer + 1)

    def _joins(self, index: int) -> bool:
        token = self._tokens[index]
        return _TERMINALS.get(token.kind) in _JOINING or token.text in ("and", "or")

    def _past_expression(self, index: int) -> int:
        wants_operand = True
        for _ in range(MAX_LOOKAHEAD_STEPS):
            token = self._tokens[index]
            if self._joins(index) or token.text in (":", "!", "not", "spawn"):
                wants_operand = True
            elif token.kind in ("(", "[") or (wants_operand and token.kind in _OPERAND_STARTS):
                wants_operand = False
            else:
                break
            index = max(index, token.closer) + 1
        return index

    def _starts_anew(self, index: int) -> bool:
        """Whether a token that could continue the statement before was meant to start one."""
        if index == 0:
            return False
        token, before = self._tokens[index], self._tokens[index - 1]
        if before.type == "RETURN":
            return not self._is_returned(index)
        if not token.starts_line or self._is_indented(index):
            return False
        return token.kind in ("(", "[") or (token.kind == "-" and self._tokens[index + 1].is_tight)

    def _is_returned(self, index: int) -> bool:
        token = self._tokens[index]
        if token.text in STATEMENT_WORDS and self._keyword(token.text, index):
            following = self._tokens[index + 1]
            if not following.starts_line and following.kind not in ("(", "[", "-"):
                return False
        if not token.starts_line or self._is_indented(index):
            return True
        is_guarded = index > 1 and self._tokens[index - 2].type in ("RPAR", "ELSE")
        return not is_guarded and token.kind in LITERALS

    def _is_indented(self, index: int) -> bool:
        return self._tokens[index].at.column > self._indents[self._tokens[index - 1].at.line]

    def _kind(self, index: int) -> str:
        return self._tokens[index].kind if 0 <= index < len(self._tokens) else ""
