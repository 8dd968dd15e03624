"""Every member and built-in of the language. `blur` hides a value's type from the checker."""

import pytest

from golem.shem.runtime.language import LANGUAGE
from tests.support.shem_world import World, error_of, value_of

P, V, XS = "(1, 2, 3)", "(1.5, -2.5, 3.5)", "[3, 1, 2]"
MAP = "let m = {a: 1, b: 2}; "
FAILING = 'let h = spawn { fail "no" }; wait 2t; '

EXAMPLES = {
    "pos.x": {f"{P}.x": 1},
    "pos.y": {f"{P}.y": 2},
    "pos.z": {f"{P}.z": 3},
    "pos.above": {f"{P}.above()": [1, 3, 3], f"{P}.above(4)": [1, 6, 3]},
    "pos.below": {f"{P}.below()": [1, 1, 3], f"{P}.below(4)": [1, -2, 3]},
    "pos.offset": {f"{P}.offset(1, 0, -1)": [2, 2, 2], f"{P}.offset(z: 0.5)": [1.0, 2.0, 3.5]},
    "pos.dist": {f"{P}.dist((4, 6, 3))": 5.0, "here.dist(ores()[0])": 9.0},
    "pos.dist_xz": {f"{P}.dist_xz((4, 90, 7))": 5.0},
    "pos.toward": {
        f"{P}.toward((11, 2, 3))": [2, 2, 3],
        f"{P}.toward((1, 2, 9), -4)": [1, 2, -1],
        f"{P}.toward({P})": [1, 2, 3],
    },
    "pos.floor": {f"{P}.floor()": [1, 2, 3]},
    "pos.center": {f"{P}.center()": [1.5, 2.5, 3.5]},
    "vec.x": {f"{V}.x": 1.5},
    "vec.y": {f"{V}.y": -2.5},
    "vec.z": {f"{V}.z": 3.5},
    "vec.above": {f"{V}.above()": [1.5, -1.5, 3.5]},
    "vec.below": {f"{V}.below(2)": [1.5, -4.5, 3.5]},
    "vec.offset": {f"{V}.offset(0.5, 0.5, 0.5)": [2.0, -2.0, 4.0]},
    "vec.dist": {f"{V}.dist((1.5, -2.5, 0))": 3.5},
    "vec.dist_xz": {f"{V}.dist_xz((1.5, 9, 0))": 3.5},
    "vec.toward": {f"{V}.toward((1.5, -2.5, 9), 0.25)": [1.5, -2.5, 3.75]},
    "vec.floor": {f"{V}.floor()": [1, -3, 3]},
    "vec.center": {"(0.1, -0.1, 0.9).center()": [0.5, -0.5, 0.5]},
    "list.length": {f"{XS}.length": 3},
    "list.empty": {"[[].empty, [0].empty]": [True, False]},
    "list.first": {f"[{XS}.first, [].first]": [3, None]},
    "list.last": {f"[{XS}.last, [].last]": [2, None]},
    "list.includes": {f"[[{P}].includes({P}), [1].includes(true)]": [True, False]},
    "list.count": {"[1, 1, 2].count(1)": 2, f"{XS}.count((x) => x > 1)": 2, f"{XS}.count()": 3},
    "list.filter": {f"{XS}.filter((x) => x != 1)": [3, 2], f"{XS}.filter((x, i) => i)": [1, 2]},
    "list.map": {f"{XS}.map((x, i) => x * i)": [0, 1, 4], '["a"].map((x) => act(x))': ["a"]},
    "list.find": {f"{XS}.find((x) => x < 3)": 1, f"{XS}.find((x) => x > 3)": None},
    "list.any": {f"[{XS}.any((x) => x > 2), [0, none].any()]": [True, False]},
    "list.all": {f"[{XS}.all((x) => x > 2), [].all(), [1, none].all()]": [False, True, False]},
    "list.sort_by": {
        f"{XS}.sort_by((x) => -x)": [3, 2, 1],
        '["bb", "a", "aa"].sort_by((s) => s.length)': ["a", "bb", "aa"],
        "[1m, 1s].sort_by()": ["1s", "1m"],
    },
    "list.nearest": {
        "ores().nearest().pos": [2, 64, 0],
        "ores().nearest((6, 64, 0)).pos.x": 5,
        "[].nearest()": None,
    },
    "list.take": {f"[{XS}.take(2), {XS}.take(9), {XS}.take(-1)]": [[3, 1], [3, 1, 2], []]},
    "list.skip": {f"[{XS}.skip(2), {XS}.skip(9)]": [[2], []]},
    "list.reverse": {f"let xs = {XS}; return [xs.reverse(), xs]": [[2, 1, 3], [3, 1, 2]]},
    "list.join": {'["a", 1, [2]].join("-")': "a-1-[2]", f"{XS}.join()": "3, 1, 2"},
    "list.push": {"let xs = [1]; let same = xs; return [xs.push(2), same]": [2, [1, 2]]},
    "list.sum": {
        f"[{XS}.sum(), [].sum(), [1s, 2s].sum()]": [6, 0, "3s"],
        "ores().sum((ore) => ore.pos.x)": 16,
    },
    "string.length": {'"héé".length': 3},
    "string.empty": {'["".empty, " ".empty]': [True, False]},
    "string.upper": {'"aB".upper': "AB", 'blur("aB").upper()': "AB"},
    "string.lower": {'"aB".lower': "ab"},
    "string.trim": {'" a b ".trim': "a b"},
    "string.includes": {'["oak_log".includes("k_l"), "oak".includes("x")]': [True, False]},
    "string.starts_with": {'["oak".starts_with("o"), "oak".starts_with("k")]': [True, False]},
    "string.ends_with": {'["oak".ends_with("o"), "oak".ends_with("k")]': [False, True]},
    "string.split": {
        '"a,,b".split(",")': ["a", "", "b"],
        '" a  b ".split()': ["a", "b"],
        '"ab".split("")': ["a", "b"],
    },
    "string.replace": {'"a_b_c".replace("_", "  ")': "a  b  c"},
    "map.keys": {MAP + "m.keys": ["a", "b"]},
    "map.values": {MAP + "m.values": [1, 2]},
    "map.size": {MAP + "m.size": 2, "let m = {size: 9}; m.size": 9},
    "map.get": {MAP + 'return [m.get("a"), m.get("c"), m.get("c", 0)]': [1, None, 0]},
    "map.set": {f"let m = {{}}; m.set({P}, 4); m.get(vec(1, 2, 3))": 4},
    "map.has": {MAP + 'return [m.has("a"), m.has("c")]': [True, False]},
    "map.delete": {MAP + 'return [m.delete("a"), m.delete("a"), m]': [True, False, {"b": 2}]},
    "dur.ms": {"[(3t).ms, (20ms).ms, (1h).ms]": [150, 20, 3_600_000]},
    "dur.seconds": {"(1500ms).seconds": 1.5},
    "int.floor": {"(-3).floor": -3},
    "int.ceil": {"(3).ceil": 3},
    "int.round": {"(9007199254740993).round": 9007199254740993},
    "int.abs": {"(-3).abs": 3},
    "float.floor": {"(-2.5).floor": -3},
    "float.ceil": {"(2.1).ceil": 3},
    "float.round": {"[(2.5).round, (-2.5).round, (2.4).round]": [3, -2, 2]},
    "float.abs": {"(-2.5).abs": 2.5},
    "error.kind": {'try { refuse("blocked") } catch (e) { return e.kind }': "blocked"},
    "error.message": {'try { fail "why" } catch (e) { return e.message }': "why"},
    "handle.done": {
        "let h = spawn { wait 1t }; let a = h.done; wait 2t; return [a, h.done]": [False, True]
    },
    "handle.result": {
        "let h = spawn { return 7 }; let a = h.result; wait 1t; return [a, h.result]": [None, 7]
    },
    "handle.error": {
        FAILING + "h.error.message": "no",
        "let h = spawn {}; h.wait(); h.error": None,
    },
    "handle.cancel": {"let h = spawn { wait 1h }; h.cancel(); h.wait(); h.error.kind": "cancelled"},
    "handle.wait": {
        'let h = spawn { return act("a", 9) }; h.wait()': "a",
        FAILING + "try { h.wait() } catch (e) { return e.message }": "no",
    },
    "pos": {
        "pos(1.9, -0.1, 3)": [1, -1, 3],
        "pos(ores()[0])": [9, 64, 0],
        'pos("1 2 3")': [1, 2, 3],
    },
    "vec": {"vec(1, 2, 3)": [1.0, 2.0, 3.0], "vec([1, 2, 3.5])": [1.0, 2.0, 3.5]},
    "len": {'[len("ab"), len([1]), len({})]': [2, 1, 0]},
    "str": {
        "str([none, true, 2.0, 0.1 + 0.2, 'a', (1, 2, 3), 90s, 2m, 1t])": (
            '[none, true, 2, 0.3, "a", (1, 2, 3), 90s, 2m, 50ms]'
        ),
        'str({a: {}, "b c": (x) => x})': '{a: {}, "b c": <fn>}',
        "str(ores()[0])": '{pos: (9, 64, 0), block: "coal_ore"}',
    },
    "int": {'[int(-2.9), int(" 12 "), int("2.5"), int(true)]': [-2, 12, 2, 1]},
    "float": {'[float(2), float("1e3")]': [2.0, 1000.0]},
    "abs": {"[abs(-2), abs(-1s)]": [2, "1s"]},
    "min": {f"[min(3, 1.5), min({XS}), min(1m, 1s)]": [1.5, 1, "1s"]},
    "max": {f'[max(3, 1.5), max({XS}), max("a", "b")]': [3, 3, "b"]},
    "floor": {"floor(-0.5)": -1},
    "round": {"[round(0.5), round(1.26, 1), round(1250, -2)]": [1, 1.3, 1300]},
    "random": {
        "range(99).map(() => random()).all((x) => x >= 0 and x < 1)": True,
        "let xs = range(99).map(() => random(3)); return [min(xs), max(xs)]": [0, 2],
        "let xs = range(99).map(() => random(-2, 2)); return [min(xs), max(xs)]": [-2, 1],
        "let x = random(1.5, 2); x >= 1.5 and x < 2": True,
    },
    "range": {
        "[range(3), range(2, 4), range(5, 0, -2), range(-1)]": [[0, 1, 2], [2, 3], [5, 3, 1], []]
    },
    "dur": {'[dur("30s"), dur(1.5, "m"), dur("40t"), dur(1h)]': ["30s", "90s", "2s", "1h"]},
    "say": {'say("hi"); now': "50ms"},
}


def test_every_description_has_an_example_and_a_doc():
    described = dict(LANGUAGE.functions)
    for kind, members in LANGUAGE.members.items():
        described |= {f"{kind}.{name}": member for name, member in members.items()}
    assert set(EXAMPLES) == set(described)
    for name, description in described.items():
        assert description.doc.endswith(".")
        assert all(description.name in source for source in EXAMPLES[name])


@pytest.mark.parametrize("name", EXAMPLES)
async def test_example(name):
    for source, expected in EXAMPLES[name].items():
        assert repr(await value_of(source)) == repr(expected), source


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("blur([1]).lenght", "Did you mean 'length'?"),
        ("blur(none).pos", "Check for none first."),
        ("blur(here).above", "Call it: .above()."),
        ("blur(here).above(1, 2)", "at most 1 arguments"),
        ("blur(here).above(block: 2)", "Did you mean 'blocks'?"),
        ("blur(here).dist()", "dist needs to"),
        ('blur("a").__class__', "There is no .__class__ on a string."),
        ("blur([1]).map(3)", "must be a fn, not an int"),
        ('[1, "a"].sort_by()', "an int and a string"),
        ("[1].nearest()", "needs positions"),
        ('["a"].sum()', 'not "a"'),
        ("let m = {}; m.set([1], 2)", "not a list"),
        ('int("ten")', '"ten" is not a number'),
        ('float("nan")', "is not a number"),
        ("dur(30)", 'dur(30, "s")'),
        ("min([])", "nothing to compare"),
        ("range(1, 5, 0)", "cannot be 0"),
        ("random(0)", "at least 0 and below 0"),
        ("pos(1, 2)", "three numbers"),
    ],
)
async def test_misuse_is_explained(source, words):
    error = await error_of(source)
    assert error.kind == "failed"
    assert words in error.message


async def test_random_comes_from_the_worlds_seed():
    source = "range(5).map(() => random(1000))"
    first, again, other = [(await World(seed).run(source)).value for seed in (1, 1, 2)]
    assert first == again != other
