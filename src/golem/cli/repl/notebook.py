"""Carries variables, scripts and `use` from line to line, although each line is a run of its own.

A value travels as the Shem that spells it: out in the run's result, and back in a first line.
"""

import contextlib
import re
from dataclasses import dataclass, field

from golem.cli.repl import shorthand
from golem.cli.repl.names import Names, parameters_of
from golem.core.errors import BadInput
from golem.shem.syntax import tree
from golem.shem.syntax.parser import parse

KEPT = "\N{SYMBOL FOR RECORD SEPARATOR}"
CHANGING_METHODS = ("push", "set", "delete")
_ENTITY = re.compile(r'\{id: (\d+), kind: "\w+", name: [^{}]*\}')
_FOUND_AGAIN = r"(find_entities(radius: 128, max: 256) + [me]).find((e) => e.id == \1)"
"""A mob or a player is looked up anew, as it may have moved. One that is gone is none."""


@dataclass
class Entry:
    """What was typed, as a whole program."""

    source: str
    lines_added: int = 0
    """Before what was typed."""
    returned: list[str] = field(default_factory=list)
    """The variables that its result brings back."""
    lambdas: dict[str, str] = field(default_factory=dict)
    scripts: dict[str, str] = field(default_factory=dict)
    uses: set[str] = field(default_factory=set)


class Notebook:
    def __init__(self, names: Names) -> None:
        self.variables: dict[str, str] = {}
        self.scripts: dict[str, str] = {}
        self._names, self._uses = names, set[str]()
        self._lambdas: set[str] = set()

    def runs_in(self, typed: str) -> list[str]:
        """A run shows only its last value, so in `look_around; jump` a look ends a run."""
        runs = [""]
        if "{" in typed or "\n" in typed.strip():
            return [typed]
        for part in shorthand.statements(typed):
            if runs[-1] or part != ";":
                runs[-1] += part
            if (call := re.match(r"\s*(\w+)", part)) and self._names.only_looks(call[1]):
                runs.append("")
        return [run.strip() for run in runs if run.strip()]

    def prepare(self, typed: str, keeping: bool = True) -> Entry:
        text = self._in_shem(typed)
        try:
            file = parse(text)
        except BadInput:
            return Entry(text)  # the run will say why
        lets = [each.name for each in file.statements if isinstance(each, tree.Let)]
        declared = {*lets, *(script.name for script in file.scripts)}
        wanted = self._wanted(text) - declared
        given = [name for name in self.variables if name in wanted]
        entry = _declarations(text)
        entry.uses = {use.path for use in file.uses}
        if keeping and _may_change_a_variable(file) and "main" not in declared:
            values = (name for name in given if name not in self._lambdas)
            entry.returned = [name for name in (*values, *lets) if name not in entry.lambdas]
            text = _returning(text, entry.returned)
        first = "; ".join(f"let {name} = {self.variables[name]}" for name in given)
        entry.lines_added = first.count("\n") + 1 if given else 0
        homes = self._names.homes()
        called = {homes[n] for n in wanted - {*self.scripts, *self.variables} if n in homes}
        after = [f'use "{path}"' for path in sorted({*self._uses, *called} - entry.uses)]
        after += [source for name, source in self.scripts.items() if name in wanted]
        entry.source = "\n".join(filter(None, [first, text, *after]))
        return entry

    def keep(self, entry: Entry, message: str) -> str:
        """After a run that is done. Returns its message, less what was only for the notebook."""
        self._uses |= entry.uses
        self.scripts |= entry.scripts
        self.variables |= entry.lambdas
        self._lambdas = (self._lambdas | set(entry.lambdas)) - set(entry.returned)
        before, mark, rest = message.partition(KEPT)
        if not (entry.returned and mark):
            return message
        kept, _, after = rest.partition("\n")
        *values, _ = kept.split(KEPT)  # the last is empty, or cut off
        lost = []
        for index, name in enumerate(entry.returned):
            value = values[index][1:-1].replace("${", "\\${") if index < len(values) else "…"
            if _file_of(f"let value = {value}"):
                self.variables[name] = _ENTITY.sub(_FOUND_AGAIN, value)
            else:
                self.variables.pop(name, None)
                lost.append(f"{name} is not kept: it is too large, or no plain value.")
        return "\n".join([re.sub(r": \Z", ".", before, count=1), *lost, after])

    def _in_shem(self, typed: str) -> str:
        known = self._names.vocabulary.functions
        signatures = {name: each.parameters or () for name, each in known.items()}
        for word in set(re.findall(r"(?:^|[;\n])\s*(\w+)", typed)) - set(known):
            if file := word in self.scripts and _file_of(self.scripts[word]):
                signatures[word] = parameters_of(file.scripts[0])
            elif (parameters := self._names.parameters(word)) is not None:
                signatures[word] = parameters
        return shorthand.rewrite(typed, signatures, self.variables, self._names.vocabulary.globals)

    def _wanted(self, text: str) -> set[str]:
        """The names in it, and those in the scripts and lambdas that it names."""
        wanted, sources = set[str](), [text]
        while sources:
            for name in set(re.findall(r"\w+", sources.pop())) - wanted:
                wanted.add(name)
                sources += [kept[name] for kept in (self.scripts, self.variables) if name in kept]
        return wanted


def _file_of(text: str) -> tree.File | None:
    with contextlib.suppress(BadInput):
        return parse(text)
    return None


def _declarations(text: str) -> Entry:
    """Those that are kept as they were typed."""
    entry = Entry(text)
    for part in shorthand.statements(text):
        match _file_of(part):
            case tree.File(scripts=[script], statements=()) if script.name != "main":
                entry.scripts[script.name] = part
            case tree.File(statements=[tree.Let(name=name, value=tree.Lambda())]):
                entry.lambdas[name] = part.partition("=")[2].strip()
    return entry


def _may_change_a_variable(file: tree.File) -> bool:
    return any(
        isinstance(node, tree.Let | tree.Assign)
        or (isinstance(node, tree.Member) and node.name in CHANGING_METHODS)
        for statement in file.statements
        for node in tree.walk(statement)
    )


def _returning(text: str, names: list[str]) -> str:
    """The result is then the last expression, if there is one, and these variables."""
    if not names:
        return text
    parts, shown = shorthand.statements(text), ""
    last = max(i for i, part in enumerate(parts) if part.strip(" \n\t;") and part[:2] != "//")
    match _file_of(parts[last]), _file_of(text):
        case tree.File(statements=[tree.Evaluate()]), tree.File(statements=[*_, tree.Evaluate()]):
            parts[last], shown = f"let _ = {parts[last].lstrip()}", "${_ ?? ''}"
    values = "".join(f"${{[{name}]}}{KEPT}" for name in names)
    return f'{"".join(parts)}\nreturn "{shown}{KEPT}{values}"'
