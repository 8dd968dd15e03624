"""Whatever the text, loading it gives a program or diagnostics, and never another exception."""

import random
import re

import pytest

from golem.shem import reference
from golem.shem.diagnostics import Rejected, render
from golem.shem.game.vocabulary import vocabulary
from golem.shem.program import load
from golem.shem.scripts import library
from golem.shem.syntax.parser import parse

WORDS = vocabulary()
RULES = {
    "file": ["top top top", "top"],
    "top": [
        "stmt",
        "script VAR ( params ) block",
        "script VAR ( params ) : type block",
        "reflex VAR priority 5 on EVENT ( params ) when expr block",
    ],
    "params": ["", "VAR", "VAR : type , VAR = expr", "VAR : type = expr ,"],
    "type": ["TYPE", "TYPE ?", "list < type >", "map < type , type >"],
    "block": ["{ }", "{ stmt }", "{ stmt stmt stmt }"],
    "stmt": [
        *("break ;", "continue ;", "return ;", "return expr ;", "expr ;", "log expr ;"),
        *("say expr ;", "fail expr ;", "wait expr ;", "let VAR = expr ;", "let VAR : type ;"),
        *("const VAR : type = expr ;", "VAR += expr ;", "VAR . MEMBER = expr ;", "block"),
        *("VAR [ expr ] -= expr ;", "if ( expr ) stmt", "if ( expr ) block else block"),
        *("for ( VAR , VAR of expr ) stmt", "while ( expr ) block", "repeat ( expr ) stmt"),
        *("wait until expr timeout expr else block ;", "FUNCTION ( args ) timeout 1s ;"),
        *("timeout 1s block else block", "try block catch ( VAR ) block finally block"),
        *("race block block", "parallel block block", "on EVENT ( params ) when expr block"),
    ],
    "expr": ["atom", "atom", "atom SIGN atom", "not atom", "atom ? expr : expr"],
    "atom": [
        *("VALUE", "VALUE", "VAR", "GLOBAL", "( expr )", "( - atom )", "[ expr , expr ]", "[ ]"),
        *("( expr , expr , expr )", "( { LABEL : expr } )", "`a${ expr }`", "atom . MEMBER"),
        *("atom ?. MEMBER ( args )", "atom [ expr ]", "FUNCTION ( args )", "VAR ( args )"),
        *("( ( params ) => expr )", "( VAR => block )", "spawn block"),
    ],
    "args": ["", "expr", "expr , expr", "expr , LABEL : expr"],
    "VAR": list("abc"),
    "VALUE": ["1", "2.5", "5s", "true", "none", "'stone'", "'ston'", "''"],
    "SIGN": ["+", "-", "*", "/", "%", "==", "<", "and", "or", "??"],
    "TYPE": ["int", "float", "string", "dur", "pos", "block", "player", "entity", "any", "list"],
    "LABEL": ["count", "reach", "a", "timeout"],
    "GLOBAL": list(WORDS.globals),
    "EVENT": list(WORDS.events),
    "FUNCTION": [name for name in WORDS.functions if name != "say"],
    "MEMBER": sorted({name for members in WORDS.members.values() for name in members}),
}
SPLINTERS = [
    *"(){}[]\"'`\\$.,:;?=<>!-+*/\n\r\t\0\u2028\ud800é木²٣",
    *("${", "=>", "/*", "///", "\\u{", "1e", "9" * 30, "else", "timeout", "return", "use", "log"),
]
SAMPLES = re.findall(r"```shem\n(.*?)```", reference.text(), re.DOTALL)


def grown(dice, symbol="file", depth=0):
    if symbol not in RULES:
        return symbol
    choices = RULES[symbol] if depth < 7 or symbol.isupper() else RULES[symbol][:1]
    words = dice.choice(choices).split()
    if symbol.isupper():
        return words[0]
    return " ".join(grown(dice, word, depth + 1) for word in words)


def mutated(dice):
    pieces = re.findall(r"\w+|\s+|.", dice.choice(SAMPLES))
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(pieces))
        stuffing = dice.choice([[], [dice.choice(SPLINTERS)], [dice.choice(pieces)]])
        pieces[at : at + dice.choice([0, 1, 1, 4])] = stuffing
    return "".join(pieces)


def is_accepted(text):
    try:
        program = load(text, WORDS, library().get, paths=library().keys)
    except Rejected as rejected:
        assert re.match(r"\S+:\d+:\d+: ", str(rejected)), text
        return False
    except Exception as error:
        pytest.fail(f"{error!r} for {text!r}")
    render(program.warnings)
    return True


def test_what_the_grammar_allows_parses_and_is_checked(seeds=range(200)):
    verdicts = set()
    for seed in seeds:
        parse(text := grown(random.Random(seed)))
        verdicts.add(is_accepted(text))
    assert verdicts == {True, False}


def test_damaged_scripts_give_only_diagnostics(seeds=range(400)):
    assert {is_accepted(mutated(random.Random(seed))) for seed in seeds} == {True, False}
