"""Words for a token that does not fit."""

from collections.abc import Callable

from golem.core.errors import quoted
from golem.shem.diagnostics import Rejected, did_you_mean, either, rejection
from golem.shem.syntax.foreign import ADVICE, FOREIGN_WORDS
from golem.shem.syntax.readings import CONSTANTS, LITERALS, RESERVED, SOFT_KEYWORDS
from golem.shem.syntax.scanner import Token

MAX_TOKENS_LOOKED_BACK = 12
_EXPECTATIONS = {
    "STRING": "a string",
    "NUMBER": "a number",
    "NAME": "a name",
    "LABEL": "a name",
    "OF": "'of'",
    "ON": "'on'",
    "BLOCK": "'{'",
    "COMMA": "','",
    "COLON": "':'",
    "RPAR": "')'",
    "RSQB": "']'",
    "RBRACE": "'}'",
    "_HOLE_END": "'}'",
}
_FORMS = {
    "FOR": "Write: for (x of list) { ... }, or for (i of range(10)) { ... } to count.",
    "IF": "Write: if (condition) { ... }.",
    "WHILE": "Write: while (condition) { ... }.",
    "REPEAT": "Write: repeat (3) { ... }.",
    "SCRIPT": "Write: script name(a: int, b = 1): int { ... }.",
    "REFLEX": "Write: reflex name priority 50 on event(arguments) when condition { ... }.",
    "ON": "Write: on event(arguments) when condition { ... }.",
    "USE": 'Write: use "lib/wood", with a plain string.',
    "TRY": "Write: try { ... } catch (e) { ... } finally { ... }.",
    "CATCH": "Write: try { ... } catch (e) { ... } finally { ... }.",
    "LET": "Write: let name = value, one name at a time.",
    "CONST": "Write: const name = value, one name at a time.",
    "MAP": "A map is {key: value, other: value}.",
    "WAIT": "Write: wait 5s, or wait until condition timeout 5s else { ... }.",
}
_ORPHANS = {
    "else": "else belongs straight after the body of an if or a timeout.",
    "catch": _FORMS["TRY"],
    "finally": _FORMS["TRY"],
    "++": "Write x += 1, as a statement of its own.",
    "--": "Write x -= 1, as a statement of its own.",
    "=": "To compare, write ==. An assignment is a statement of its own.",
}


def unexpected(tokens: list[Token], index: int, fits: Callable[[str], bool]) -> Rejected:
    token = tokens[index]
    found = "the end of the source" if token.kind == "end of file" else quoted(token.text)
    if fits("_END") or fits("_EMPTY"):
        message = f"Unexpected {found}."
    else:
        message = f"Expected {_expected(fits)}, but found {found}."
    if (token.text in RESERVED or token.text in CONSTANTS) and fits("NAME") and not fits("MINUS"):
        return rejection(token.at, message, f"{token.text} is a keyword. Choose another name.")
    return rejection(token.at, message, _advice(tokens, index))


def check_break(before: Token, token: Token, is_alone: bool) -> None:
    """Two statements may share a line without `;`, but `var x` and `goto 1 2 3` are not two."""
    if token.starts_line or not (token.kind == "word" or token.kind in LITERALS):
        return
    if token.text in ("else", "timeout"):
        return
    if before.type == "NAME" and (is_alone or before.text == "await"):
        advice = (
            ADVICE.get(before.text)
            or did_you_mean(before.text, RESERVED | SOFT_KEYWORDS, cutoff=0.75)
            or f"To call it, write {before.text}(...). To declare a variable, use let."
        )
        raise rejection(before.at, f"{quoted(before.text)} does not start a statement.", advice)
    if token.kind in LITERALS:
        advice = ADVICE.get(before.text, "Is an operator missing before it?")
        raise rejection(token.at, f"Unexpected {quoted(token.text)}.", advice)


def _expected(fits: Callable[[str], bool]) -> str:
    if fits("LET") and fits("IF"):
        return "a statement"
    if fits("DURATION"):
        return "a value"
    words = [words for terminal, words in _EXPECTATIONS.items() if fits(terminal)]
    return either(list(dict.fromkeys(words)) or ["'('" if fits("LPAR") else "'>'"])


def _advice(tokens: list[Token], index: int) -> str:
    token = tokens[index]
    nearby = tokens[max(0, index - MAX_TOKENS_LOOKED_BACK) : index][::-1]
    for each in [token, *nearby[:1]]:
        if each.kind == "word" and each.text in FOREIGN_WORDS:
            return FOREIGN_WORDS[each.text]
    if nearby and nearby[0].type in _FORMS:
        return _FORMS[nearby[0].type]
    if nearby and nearby[0].type == "NAME" and nearby[0].text in ADVICE:
        return ADVICE[nearby[0].text]
    for each in nearby:
        if each.type in ("BLOCK", "RBRACE", "_END"):
            break
        if each.type in _FORMS and (token.text not in _ORPHANS or each.type == "FOR"):
            is_within = each.type in ("LET", "CONST")
            if is_within and any(other.type == "FOR" for other in nearby[:5]):
                continue
            return _FORMS[each.type]
        if each.starts_line:
            break
    return _ORPHANS.get(token.text, "")
