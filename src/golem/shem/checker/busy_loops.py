"""Warns of a `while` in which no game time passes, so that what it waits for never happens."""

from collections import defaultdict
from collections.abc import Sequence

from golem.shem.checker.context import Findings
from golem.shem.syntax import tree
from golem.shem.syntax.module import Module

MAX_EXAMINED_NODES = 50_000
"""A node is examined once for each loop around it."""
_CHANGING_METHODS = ("push", "set", "delete")


def warn_of_busy_loops(modules: Sequence[Module], findings: Findings) -> None:
    root = modules[-1]
    loops = [node for node in root.nodes() if isinstance(node, tree.While)]
    blocking = _blocking_scripts(modules, findings) if loops else set()
    examined = 0
    for loop in loops:
        inside = list(tree.walk(loop))
        if (examined := examined + len(inside)) > MAX_EXAMINED_NODES:
            return
        blocks = any(_blocks(n, root, findings) or _called(n, root) in blocking for n in inside)
        if not blocks and not _makes_progress(loop, inside):
            findings.warn(
                loop,
                "This loop never blocks, so it will spin until the run's limit ends it.",
                "Put wait 1t in it, or write: wait until condition.",
            )


def _makes_progress(loop: tree.While, inside: list[tree.Node]) -> bool:
    """Whether it is a calculation: it changes something that decides when it ends."""
    changed: set[str] = set()
    for node in inside:
        if isinstance(node, tree.Assign):
            changed |= _names(node.target)
        elif isinstance(node, tree.Member) and node.name in _CHANGING_METHODS:
            changed |= _names(node.owner)
    tests = [loop.condition]
    if any(isinstance(node, tree.Break | tree.Return | tree.Fail) for node in inside):
        tests += [node.condition for node in inside if isinstance(node, tree.If)]
        if len(tests) == 1:
            return True
    return any(_names(test) & changed for test in tests)


def _names(node: tree.Node) -> set[str]:
    return {each.name for each in tree.walk(node) if isinstance(each, tree.Name)}


def _blocking_scripts(modules: Sequence[Module], findings: Findings) -> set[tree.Node]:
    callers: dict[tree.Node | None, list[tree.Node]] = defaultdict(list)
    blocking: set[tree.Node] = set()
    for module in modules:
        for script in module.file.scripts:
            for node in tree.walk(script):
                callers[_called(node, module)].append(script)
                if _blocks(node, module, findings):
                    blocking.add(script)
    pending = list(blocking)
    while pending:
        found = set(callers[pending.pop()]) - blocking
        blocking |= found
        pending += found
    return blocking


def _called(node: tree.Node, module: Module) -> tree.Node | None:
    match node:
        case tree.Call(callee=tree.Name(name=name)) if name in module.names:
            return module.names[name].declaration
    return None


def _blocks(node: tree.Node, module: Module, findings: Findings) -> bool:
    """A lambda in a variable might."""
    match node:
        case tree.Call(callee=tree.Name(name=name)):
            builtin = findings.vocabulary.functions.get(name)
            is_script = isinstance(_called(node, module), tree.Script)
            return not is_script and (builtin is None or builtin.blocks)
        case tree.Call(callee=tree.Member(name=name)):
            return name == "wait"
    return isinstance(node, tree.Wait | tree.WaitUntil)
