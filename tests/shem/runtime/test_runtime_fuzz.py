"""Random programs, run unchecked so that every misuse reaches the interpreter.

For a longer hunt: GOLEM_TEST_FUZZ_SEEDS=20000 pytest tests/shem/runtime/test_runtime_fuzz.py
"""

import asyncio
import json
import os
import random
import re
from collections import Counter

from golem.core.tables.shem import ShemSettings
from golem.shem.program import Program
from golem.shem.runtime.language import LANGUAGE
from golem.shem.runtime.run import Run
from golem.shem.syntax.module import Module
from golem.shem.syntax.parser import parse
from tests.support.shem_world import World

SEEDS = int(os.environ.get("GOLEM_TEST_FUZZ_SEEDS", "80"))
LIMITS = ShemSettings(
    run_seconds=5, grace_seconds=0.5, iterations=300, blocking_calls=40, depth=12, memory_mb=1,
    collection_items=100, string_characters=1000,
)  # fmt: skip
LAST_TICK = 100 + 10 + 1

SAMPLES = {
    "int": ["0", "1", "2", "(-1)", "7", "9223372036854775807", "(-9223372036854775807)"],
    "float": ["0.5", "(-2.5)", "0.0", "1e18", "1e-320"],
    "string": ['""', '"a"', '"é, 1"', '"5s"', '"1e999"', '"1 2 3"', '"kind"'],
    "dur": ["0s", "1t", "3t", "1h", "(-1s)"],
    "pos": ["here", "(1, 2, 3)", "(9e18, 0, -9e18)"],
    "vec": ["(0.5, 1, 1)", "(1e-320, 64, 0)"],
    "list": ["[]", "[1, 2, 3]", "[[1], [1]]", "ores()", '["a", "b"]', "[1s, 2s]", "a"],
    "map": [
        "({})",
        "({a: 1})",
        "({x: 1, y: 2, z: 3})",
        '({kind: "k", message: a})',
        "({pos: b})",
        "b",
    ],
    "fn": ["((x) => x)", "(() => a)", "((x, y, z) => y)", "f", "((x) => a.push(x))"],
    "handle": ["h", "(spawn { wait 2t; fail c })"],
    "other": ["none", "true", "false", "c", "ores()[0]", "now"],
}
TYPES = [
    "int",
    "float",
    "dur",
    "pos",
    "vec",
    "string?",
    "list<pos>",
    "map<int, list<int>>",
    "block",
]
OPERATORS = ["+", "-", "*", "/", "%", "==", "!=", "<", ">=", "and", "or", "??"]
EXPRESSIONS = [
    "(E O E)", "(E O E)", "(-E)", "(not E)", "(E ? E : E)", "[E, E]", "({k: E})", "(E, E, E)",
    "(E)[E]", '"${V}"', "((x) => E)", "f(E)", "(E)(E)", "blur(E)", "cell(E)", "(spawn B)",
    "M", "M", "M", "M", "F", "F",
]  # fmt: skip
SIMPLE = [
    "V = E", "V += E", "a[E] = E", "b.k -= E", "a.push(E)", "log E", "log E", "let x: T = E",
    "fail E", 'act("x", 2)', 'act("y", 9)', 'refuse("blocked")', 'emit("chat", E)', "wait D",
    "h.cancel()", "h.wait()", "return E", "break", "continue", "say E",
]  # fmt: skip
COMPOUND = [
    "if (E) B else B", "while (E) B", "repeat (3) B", "for (x of E) B", "for (i, x of a) B",
    "try B catch (e) { c = e; S }", "try B finally B", "try B catch B finally B", "timeout D B",
    "timeout D B else B", "wait until E timeout D else B", "parallel B B", "race B B B",
    "h = spawn B", "on tick B", "on chat(x) when E B",
]  # fmt: skip


class Writer:
    """A capital letter in a form stands for a part."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.pick = self.dice.choice

    def program(self):
        start = "let a = [1]; let b = {k: 1}; let c = 2; let h = spawn { wait 5t }\n"
        return start + self.fill("script f(x = 1) B\nS; S; S; S; S; S; return E", 3)

    def fill(self, form, depth):
        return re.sub(r"[A-Z]", lambda part: self.part(part[0], depth), form)

    def part(self, letter, depth):
        words = {"O": OPERATORS, "V": "abc", "T": TYPES, "D": SAMPLES["dur"][:4]}
        if letter in words:
            return self.pick(words[letter])
        if letter == "B":
            return self.fill("{ " + "S; " * self.dice.randint(0, 3) + "}", depth)
        if letter == "S":
            form = self.pick(COMPOUND if depth > 0 and self.dice.random() < 0.5 else SIMPLE)
            return self.fill(f"try {{ {form} }}" if self.dice.random() < 0.7 else form, depth - 1)
        if letter == "E":
            is_leaf = depth < -1 or self.dice.random() < 0.35
            return self.sample() if is_leaf else self.fill(self.pick(EXPRESSIONS), depth - 1)
        if letter == "F":
            return self.call(self.pick(list(LANGUAGE.functions.values())), depth)
        kind = self.pick([kind for kind in LANGUAGE.members if kind in SAMPLES])
        member = self.pick(list(LANGUAGE.members[kind].values()))
        return f"({self.sample(kind)}).{self.call(member, depth)}"

    def sample(self, kind=None):
        return self.pick(SAMPLES.get(kind) or self.pick(list(SAMPLES.values())))

    def call(self, builtin, depth):
        if builtin.parameters is None:
            return builtin.name
        given = builtin.parameters[: self.dice.randint(0, 2 * len(builtin.parameters) + 1)]
        kinds = [self.pick(each.type.arguments or [each.type]).name for each in given]
        arguments = [
            self.sample(self.pick(["int", "float"]) if kind == "number" else kind)
            if self.dice.random() < 0.8
            else self.part("E", depth)
            for kind in kinds
        ]
        return f"{builtin.name}({', '.join(arguments)})"


async def play(program, seed):
    """A third of the runs are stopped, gently or hard, on some tick."""
    world = World()
    running = Run(program, world, LIMITS)

    async def owner():
        task, begun = asyncio.ensure_future(running.call()), []
        if seed % 3 == 0:
            stop = (lambda: (task.cancel(), begun.append(len(world.began)))) if seed % 2 else None
            world.at(1 + seed % 7, stop or running.stop)
        await asyncio.wait([task])
        if task.cancelled():
            assert begun == [len(world.began)]
            return None
        return task.result()

    result = await world.finish(owner())
    assert world.clock.tick <= LAST_TICK
    return result, world.began


async def test_any_program_ends_in_time_the_same_way_and_with_only_shem_errors():
    endings = Counter()
    for seed in range(SEEDS):
        source = Writer(seed).program()
        module = Module(None, parse(source), ())
        program = Program(module, (module,), ())
        try:
            result, actions = await play(program, seed)
            assert (result, actions) == await play(program, seed)
            if result:
                assert result.fault is None
                json.dumps([result.value, str(result)], allow_nan=False)
        except Exception as error:
            error.add_note(f"seed {seed}:\n{source}")
            raise
        endings[result.status if result else "hard stop"] += 1
    assert {"done", "failed", "cancelled", "timeout", "hard stop"} <= set(endings)
