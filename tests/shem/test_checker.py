import pytest

from golem.core.errors import BadInput
from golem.shem.diagnostics import Rejected
from golem.shem.game.vocabulary import vocabulary
from golem.shem.program import MAX_MODULES, load

FILES = {
    "lib/wood": "const LOGS = 4\nscript chop(count: int = LOGS): int { return count }",
    "lib/other": "script chop() {}\nscript main() {}",
    "farm/sow": 'use "seeds"\nuse "../lib/wood"\nscript sow() { seeds() chop() }',
    "farm/seeds": "script seeds() {}",
    "broken": "\nscript f() { nope() }",
    "a": 'use "b"',
    "b": 'use "a"',
}
REFLEX = '/// Doc.\nreflex r priority 65 on time(p) when p == "dusk" { goto(place_of("home")) }'


def checked(text, path=None, files=FILES):
    return load(text, vocabulary(), files.get, path=path, paths=files.keys)


def errors(text, path=None, files=FILES):
    with pytest.raises(Rejected) as caught:
        checked(text, path, files)
    return [each for each in caught.value.diagnostics if not each.is_warning]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        # ‸ marks where the caret belongs.
        ("log ‸helth", "Did you mean 'health'"),
        ("{ let a = 1 } log ‸a", "Unknown name"),
        ("log ‸a let a = 1", "before it is declared"),
        ("‸total = 1", "let total"),
        ("mine_all(‸stone)", '"stone"'),
        ("‸Math.floor(1.5)", "directly"),
        ("‸got((1, 2, 3))", "'goto'"),
        ("‸chop()", 'use "lib/wood"'),
        ("‸chopp()", 'For chop, add: use "lib/wood"'),
        ('use "farm/sow" ‸seeds()', 'use "farm/seeds"'),
        ("‸health()", "without brackets"),
        ("goto(here, ‸raech: 2)", "'reach'"),
        ("goto(here, 1, ‸reach: 2)", "twice"),
        ("goto(here, reach: 1, ‸reach: 2)", "Duplicate label"),
        ("‸goto()", "needs 'target'"),
        ("goto(1, 64, ‸3)", "brackets of its own"),
        ("script f(a) {} f(1, ‸2)", "takes 1 argument, not 2"),
        ("const f = (a, b) => a ‸f(1)", "needs 'b'"),
        ("here.above(1, ‸2)", "at most 1"),
        ("on ‸dammage {}", "'damage'"),
        ("on time(a, ‸b) {}", "time(phase)"),
        ("on entity_near(e) { log e.‸kin }", "'kind'"),
        ("log [1].‸lenght", "'length'"),
        ("[1].‸some(x => x)", "'any'"),
        ('for (b of find_blocks("stone")) log b.‸x', ".pos.x"),
        ('find_blocks("stone").filter(b => b.‸dst < 2)', "'dist'"),
        ("try {} catch (e) { log e.‸why }", "kind, message"),
        ("const h = spawn {} h.‸stop()", "cancel"),
        ("const m = {a: 1} m.‸contains('a')", "'has'"),
        ("const a: int = ‸'x'", "must be an int, not a string"),
        ("let a: int = 1 a = ‸1.5", "not a float"),
        ("let a: int = 1 ‸a += 'x'", "not a string"),
        ("let a: list<int> = [1, ‸true]", "not a bool"),
        ("let a: map<string, dur> = {a: ‸1}", "needs a unit"),
        ("let a: pos = ‸none", "not none"),
        ("let a: ‸boolean = true", "'bool'"),
        ("let a: ‸list<int, int> = []", "type arguments"),
        ("script f(a: int = ‸'x') {}", "default"),
        ("script f(): int { return ‸'x' }", "result must be an int"),
        ("script f(): int { ‸return }", "not none"),
        ("script f(): ‸int {}", "no return"),
        ("script f(a: string) { craft('stick', ‸a) }", "'count' of craft()"),
        ("log (1, ‸'a', 3)", "part of a position"),
        ("log 1 ‸- 'a'", "does not work"),
        ("log 1 < 2 ‸< 3", "do not chain"),
        ("for (i of ‸5) {}", "range(n)"),
        ("repeat (‸1s) {}", "an int"),
        ("const a = 1 ‸a = 2", "const"),
        ("script f() { ‸A += 1 } const A = 1", "const"),
        ("‸health = 20", "only be read"),
        ("here.‸x = 1", "only be read"),
        ("‸break", "outside a loop"),
        ("repeat (2) { spawn { ‸continue } }", "outside a loop"),
        ("mine_all(‸'col_ore')", "'coal_ore'"),
        ("find_blocks(['stone', ‸'dimond_ore'])", "'diamond_ore'"),
        ("const ore = ‸'irn_ore' mine_all(ore)", "'iron_ore'"),
        ("script f(b: block = ‸'stoen') {}", "'stone'"),
        ("inventory.count(true ? 'coal' : ‸'cole')", "'coal'"),
        ("wait ‸5", "5s"),
        ("const n = 5 wait ‸n", "n * 1s"),
        ("jump() timeout ‸20", "20s"),
        ("wait until true timeout ‸'5s'", "without quotes"),
        ("wait health ‸> 5", "wait until"),
        ("log now ‸> 100", "100s"),
        ("let a = 1 let ‸a = 2", "Duplicate"),
        ("script f() {} script ‸f() {}", "Duplicate"),
        ("const f = 1 script ‸f() {}", "Duplicate"),
        ("script f(a, ‸a) {}", "Duplicate parameter"),
        ("log {a: 1, ‸a: 2}", "Duplicate key"),
        ('use "lib/wood" use "lib/other" ‸chop()', "both lib/wood and lib/other"),
        ("reflex ‸r on tick {}", "shem/reflexes/"),
        ('use ‸"wood"', "'lib/wood'"),
    ],
)
def test_each_mistake_gives_one_error_in_the_right_place(text, words):
    (error,) = errors(text.replace("‸", ""))
    assert words in f"{error.message} {error.suggestion}"
    assert error.at.column == text.index("‸") + 1


@pytest.mark.parametrize(
    "text",
    [
        "let a = none a = here log a.x",
        "let a = 1 a = 'text' log a.upper",
        "const xs = [1] xs.push('a') log xs.last.upper",
        "const xs = range(2) xs[0] = here log xs[0].x",
        "const m = {f: x => x, size: 'a'} log m.f(1) + m.anything m.b = 2",
        "const max = 3 log max(max, 1) const nearest = nearest('cow')",
        "const food = 1 { const food = food + 1 }",
        "for (log of find_blocks('log')) { mine(log) log log.dist }",
        "const f = n => n < 2 ? 1 : n * f(n - 1)",
        "on tick { log later } const later = 1",
        "const p = goto(here) timeout 5s log p",
        "let a: float = 1 let b: int = 4 / 2 let c: pos = eye let d: int? = none let e: int",
        "script f(p: player, e: entity, b: block) { log b.upper + e.pos.x }",
        "goto(threats().first) goto(me.pos + (1, 0, 0) * 2) mine([1, 2, 3])",
        "mine_all('minecraft:stone') craft('Oak Planks') inventory.count('#logs')",
        "mine_all('${phase}_ore') craft(block_at(here))",
        "log 'a' + 1 + [1] wait 2 * 1s + 10t log 1m / 1s < 61",
        "script even(n) { return n == 0 or odd(n - 1) } script odd(n) { return not even(n) }",
        "script f(at: pos?, n = 1) {} f() f(none, n: 2)",
        "let n = 0 while (n < 3) n += 1",
        "const xs = [] while (true) { xs.push(1) if (xs.length > 3) break }",
        "script a() { b() } script b() { jump() } while (true) a()",
        'use "lib/wood.shem" use "lib/other" script chop() {} chop() log LOGS',
    ],
)
def test_a_valid_program_draws_no_complaint(text):
    assert checked(text).warnings == ()


def test_an_unknown_id_gets_three_suggestions():
    (error,) = errors("craft('iron_pikaxe')")
    assert error.suggestion.startswith("Did you mean 'iron_pickaxe', ")
    assert error.suggestion.count("'") == 6


def test_all_errors_come_at_once_in_order_up_to_a_limit():
    assert [each.at.line for each in errors("script f() { a }\nb\nc()")] == [1, 2, 3]
    with pytest.raises(Rejected, match="and 30 more"):
        checked("nope\n" * 500)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("script main() {}", "no doc"),
        ("/// D.\nscript main() { while (health < 20) { log health } }", "never blocks"),
        ("/// D.\nscript main() { let n = 0 while (true) n += 1 }", "never blocks"),
        ("/// D.\nscript main() { while (true) { if (food < 5) break } }", "never blocks"),
        ("/// D.\nscript main() { log block_at(here) == 'watr' }", "Unknown block"),
        ("/// D.\nscript main() { wait until is_day else {} }", "never runs"),
        ("/// D.\nscript mine() {}", "hides the built-in"),
    ],
)
def test_warnings(text, words):
    (warning,) = checked(text, "mine").warnings
    assert words in warning.message


def test_a_file_has_no_bare_statements_and_a_reflex_has_its_folder():
    assert "top level" in errors("log 1", "tower")[0].message
    assert "shem/reflexes/" in errors(REFLEX, "tower")[0].message
    assert checked(REFLEX, "reflexes/curfew").warnings == ()
    assert "Duplicate reflex" in errors(f"{REFLEX}\n{REFLEX}", "reflexes/curfew")[0].message


def test_the_entry_is_main_or_named_like_the_file():
    assert checked("script tower() {} script main() {}", "a/tower").entry.name == "main"
    assert checked("script other() {} script tower() {}", "a/tower").entry.name == "tower"
    assert checked('use "lib/other"', "tower").entry is None


def test_each_used_file_is_loaded_once_before_its_users():
    program = checked('use "lib/wood" use "farm/sow" sow()')
    assert [each.path for each in program.modules] == ["lib/wood", "farm/seeds", "farm/sow", None]
    assert program.warnings == ()


def test_an_error_in_a_used_file_is_shown_there():
    assert str(errors('use "broken"')[0]).startswith("broken.shem:2:14: Unknown function")


def test_a_circle_of_uses_is_named():
    assert "a uses b uses a" in errors('use "a"')[0].message
    assert "me uses me" in errors('use "me"', "me")[0].message


@pytest.mark.parametrize("path", ["../a", "b/../../a", "/a", "C:/a", "..\\\\a", "~/a", "", "a\\n"])
def test_a_path_out_of_the_script_folders_is_never_looked_up(path):
    asked = []
    with pytest.raises(Rejected, match="not a path within"):
        load(f'use "{path}"', vocabulary(), asked.append, path="tower")
    assert asked == []


def test_a_chain_of_uses_is_limited():
    files = {f"f{n}": f'use "f{n + 1}"' for n in range(2000)}
    assert f"at most {MAX_MODULES} files" in errors('use "f0"', files=files)[0].message


def test_an_unreadable_file_is_an_error_at_its_use():
    def resolve(path):
        raise BadInput("It is not text.")

    with pytest.raises(Rejected, match="eval:1:5: It is not text"):
        load('use "a"', vocabulary(), resolve)


@pytest.mark.parametrize(
    "text",
    [
        "1" + " + 1" * 145,
        "x => " * 145 + "1",
        "if (true) " * 73 + "stop()",
        "here" + ".above()" * 73,
        "[1].map(x => " * 60 + "x" + ")" * 60,
    ],
    ids=lambda text: text[:12],
)
def test_the_deepest_source_that_parses_can_be_checked(text):
    assert checked(text).warnings == ()
