from dataclasses import fields

import pytest

from golem.shem.diagnostics import Rejected
from golem.shem.syntax import tree
from golem.shem.syntax.parser import MAX_SOURCE_CHARACTERS, parse


def shape(node):
    """The tree without its positions."""
    if isinstance(node, tuple):
        return [shape(each) for each in node]
    if isinstance(node, tree.Node):
        return (type(node).__name__, *(shape(getattr(node, f.name)) for f in fields(node)[1:]))
    return repr(node)


def statements(text):
    return parse(text).statements


def value(text):
    (statement,) = statements(text)
    return statement.value


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        # Precedence
        ("a ? b : c ? d : e", "a ? b : (c ? d : e)"),
        ("a or b and not c == d + e * -f.g", "a || (b && (!(c == (d + (e * (-(f.g)))))))"),
        ("a - b - c / d % e", "(a - b) - ((c / d) % e)"),
        ("a ?? b or c ? d : e", "(a ?? (b or c)) ? d : e"),
        ("a == !b", "a == (not b)"),
        ("a--b", "a - (-b)"),
        ("c ?.5 : 1", "c ? 0.5 : 1"),
        # Where a statement ends
        ("let a = 1 let b = 2 log a log b", "let a = 1; let b = 2; log a; log b;"),
        ("let\na\n=\nf(\n1\n)\n.b\n+\n2", "let a = f(1).b + 2"),
        ("let a = b\n(1, 2, 3).x", "let a = b; (1, 2, 3).x"),
        ("let a = b\n[1].first", "let a = b; [1].first"),
        ("let a = b\n-c", "let a = b; -c"),
        ("let a = b\n- c", "let a = b - c"),
        ("let a = b\n  -c", "let a = b - c"),
        ("let a = f\n  (1)", "let a = f(1)"),
        ("f(a\n-b)", "f(a - b)"),
        ("if (a) return\nf()", "if (a) { return }; f()"),
        ("if (a) return\n  f()", "if (a) { return f() }"),
        ('if (a) return log "b"', 'if (a) { return }; log "b"'),
        ("return\n5", "return 5"),
        ("return log", "return (log)"),
        (";; a;; b;", "a; b"),
        # Blocks, maps, positions and lambdas
        ("{a: 1, 'b c': 2,}", '({"a": 1, "b c": 2})'),
        ("let m = {a, b}", "let m = {a: a, b: b}"),
        ("return {}", "return ({})"),
        ("f(x => {a: x})", "f((x) => ({a: x}))"),
        ("f((x, y, z) => (x, y, z))", "f(((x, y, z,) => ((x, y, z))))"),
        # else and timeout
        ("if (a) if (b) c() else d()", "if (a) { if (b) { c() } else { d() } }"),
        ("if (a) b(); else if (c) d()", "if (a) { b() } else { if (c) { d() } }"),
        ("if (a) b() timeout 1s else c()", "if (a) { b() timeout 1s } else { c() }"),
        ("while (a) b() timeout 1s", "while (a) { b() timeout 1s }"),
        ("a() timeout n * 1s { b() }", "a(); timeout (n * 1s) { b() }"),
        ("a() timeout 1s b()", "a() timeout 1s; b()"),
        ("wait until a timeout 1s { b() }", "wait until a; timeout 1s { b() }"),
        ("race { a() }\n{ b() } c()", "race { a() } { b() }; c()"),
        # What JavaScript's writers write
        ("a === null; b !== undefined", "a == none; b != none"),
        ("for (const x of xs) f(x,)", "for (x of xs) { f(x) }"),
        ("for (let [i, x] of [1, 2,]) {}", "for (i, x of [1, 2]) {}"),
        ("i++ j--; let k", "i += 1; j -= 1; let k = none"),
        ("f(reach = 2)", "f(reach: 2)"),
        ("let a: int[] = b", "let a: list<int> = b"),
        ("`a${b}`", '"a${b}"'),
        ('say("a"); log("a"); wait(1s); fail("a")', 'say "a" log "a" wait 1s fail "a"'),
        ('say ("a") + b', 'say ("a" + b)'),
        ("log(a, b)", 'log "${a} ${b}"'),
        ("a /* b\n c */ + // d\n e", "a + e"),
        ("\ufeffa\r\nb\rc", "a; b; c"),
    ],
)
def test_two_spellings_give_one_tree(written, meant):
    assert shape(statements(written)) == shape(statements(meant))


def test_a_timeout_after_a_loop_limits_the_whole_loop():
    (limited,) = statements("while (a) { b() } timeout 1s else { c() }")
    assert isinstance(limited.body, tree.While)
    assert limited.otherwise is not None


def test_the_timeout_and_else_of_a_wait_are_its_own():
    (branch,) = statements("if (a) wait until b timeout 2s else { c() }")
    (wait,) = branch.then.statements
    assert (wait.limit.milliseconds, branch.otherwise) == (2000, None)
    assert wait.otherwise is not None


def test_keywords_serve_as_labels_members_and_mostly_as_names():
    call = value("h.wait(timeout: 1s, if: 2).on.else")
    assert [entry.name for entry in call.owner.owner.named] == ["timeout", "if"]
    kinds = [type(each) for each in statements("let log = 1 log = log log.x log log timeout += 1")]
    assert kinds == [tree.Let, tree.Assign, tree.Evaluate, tree.Log, tree.Assign]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1_000", 1000),
        ("1.5e2", 150.0),
        ("true", True),
        (r"'it\'s \${a} $5\n'", "it's ${a} $5\n"),
        (r'"\u00e9\ud83d\ude00\u{41}"', "é😀A"),
        ('"// /* text"', "// /* text"),
    ],
)
def test_literals(text, expected):
    assert repr(value(text).value) == repr(expected)


def test_durations():
    found = [each.milliseconds for each in value("[3t, 250ms, 1.5s, 5m, 1h]").items]
    assert found == [150, 250, 1500, 300_000, 3_600_000]


def test_strings_nest_within_strings():
    before, call, after = value('"a ${f("}${ {b: "c"}.b }")} d"').parts
    assert (before.value, after.value) == ("a ", " d")
    assert call.arguments[0].parts[1].at.column == 22


def test_the_top_level():
    file = parse(
        'use "lib/wood"\n/// One.\n/// Two.\nscript main(a: map<string, list<int>>? = none): int {}'
        '\n// No doc.\nreflex r priority 65 on time(p) when p == "dusk" {}'
    )
    (script,), (reflex,) = file.scripts, file.reflexes
    assert (file.uses[0].path, script.doc, reflex.doc) == ("lib/wood", "One.\nTwo.", "")
    declared = script.parameters[0].type
    assert (declared.optional, declared.arguments[1].arguments[0].name) == (True, "int")
    assert (reflex.priority, reflex.trigger.event) == (65, "time")


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("function f() {}", "1:1", "script name("),
        ("var a = 1", "1:1", "let or const"),
        ("const a = await f()", "1:11", "Leave out await"),
        ('throw new Error("a")', "1:1", 'fail "why"'),
        ("for (let i = 0; i < 3; i++) {}", "1:12", "range(10)"),
        ("for (x in xs) {}", "1:8", "x of list"),
        ("if a > 3 {}", "1:4", "if (condition)"),
        ("if (a = 3) {}", "1:7", "=="),
        ("retrun 5", "1:1", "'return'"),
        ("goto 1 2 3", "1:1", "goto(...)"),
        ("let if = 1", "1:5", "keyword"),
        ("let = 1", "1:5", "let name = value"),
        ("let a =\n", "1:8", "Expected a value"),
        ("const a", "1:7", "needs a value"),
        ("wait 5sec", "1:6", "ms, s, m"),
        ("goto((1, 2))", "1:6", "three parts"),
        ("f(a: 1, 2)", "1:9", "without a label"),
        ("f(a b)", "1:5", "',' or ')'"),
        ("f() = 1", "1:5", "assigned"),
        ("script a() {\n  script b() {}\n}", "2:3", "top level"),
        ("script a() {\n  f(\n}", "3:1", "line 2, column 4"),
        ("script a() {\n", "1:12", "never closed"),
        ("a }", "1:3", "closes nothing"),
        ('log "a\nlog "b"', "1:5", "never ends"),
        ('log "a${b"', "1:7", "never closed"),
        ("/* a", "1:1", "never ends"),
        ("# note", "1:1", "//"),
        ("say \u201ca\u201d", "1:5", "straight quotes"),
        (r'"\ud83d"', "1:2", "no character"),
        ("9" * 5000, "1:1", "too large"),
        ("1e999", "1:1", "too large"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_placed_and_explained(text, place, words):
    with pytest.raises(Rejected) as caught:
        parse(text, "a.shem")
    assert str(caught.value).startswith(f"a.shem:{place}: ")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 5000 + "1" + ")" * 5000,
        '"${' * 5000,
        "- " * 5000 + "1",
        "1" + " + 1" * 1000,
        "a" + ".b" * 1000,
        "x => " * 5000 + "1",
        "if (a) " * 5000 + "b()",
        "a()" + " timeout 1s" * 500,
        "let a: int" + "[]" * 500,
    ],
    ids=lambda text: text[:12],
)
def test_nesting_is_limited(text):
    with pytest.raises(Rejected, match="deep") as caught:
        parse(text)
    assert len(str(caught.value)) < 400


def test_size_is_limited():
    for text in (" " * (MAX_SOURCE_CHARACTERS + 1), ";" * 30_000):
        with pytest.raises(Rejected, match="Split it"):
            parse(text)
    with pytest.raises(Rejected, match="32 parameters"):
        parse(f"script f({'a, ' * 33}) {{}}")


def test_the_caret_stands_under_the_mistake_after_tabs_and_wide_letters():
    with pytest.raises(Rejected) as caught:
        parse('a\n\tlog "木\x1b" @')
    assert str(caught.value).split("\n") == [
        "script:2:11: Unexpected '@'.",
        '   log "木 " @',
        "             ^",
    ]
