"""Finds what a name stands for: a variable, something of a used file, or a built-in."""

from collections.abc import Mapping

from golem.shem.checker import types
from golem.shem.checker.calls import read_parameters
from golem.shem.checker.context import Findings, Scopes, Signature, Variable
from golem.shem.diagnostics import did_you_mean
from golem.shem.host import ANY, NONE, Type
from golem.shem.syntax import tree
from golem.shem.syntax.foreign import ADVICE
from golem.shem.syntax.module import Module

Meanings = Mapping[tree.Node, Signature | Variable]
"""Of the top-level declarations of every file so far."""


class Names:
    def __init__(
        self, module: Module, meanings: Meanings, findings: Findings, scopes: Scopes, keys: set[str]
    ) -> None:
        """`keys` are those that the program gives to maps."""
        self._module, self._meanings, self._keys = module, meanings, keys
        self._findings, self._scopes = findings, scopes
        self._vocabulary = findings.vocabulary
        self._assigned: set[str] = set()
        self._altered: set[str] = set()
        for node in module.nodes():
            match node:
                case tree.Assign(target=tree.Name(name=name)):
                    self._assigned.add(name)
                case (
                    tree.Assign(target=tree.Index(owner=tree.Name(name=name)))
                    | tree.Member(owner=tree.Name(name=name), name="push" | "set")
                ):
                    self._altered.add(name)

    def lasting(self, name: str, first: Type) -> Type:
        """What can be relied on of an untyped variable whose first value has this type."""
        if name in self._assigned or first == NONE:
            return ANY
        return Type(first.name) if name in self._altered and first.name != "union" else first

    def is_assigned(self, name: str) -> bool:
        return name in self._assigned

    def may_be_key(self, name: str, is_called: bool) -> bool:
        """A map may come from outside with any key, but only the program puts lambdas in one."""
        return not is_called or name in self._keys

    def variable(self, node: tree.Name) -> Variable:
        if variable := self._scopes.find(node.name):
            return variable
        if meaning := self._defined(node):
            return meaning if isinstance(meaning, Variable) else Variable(types.FN, constant=True)
        if node.name in self._vocabulary.globals:
            return Variable(self._vocabulary.globals[node.name].result, constant=True)
        if later := self._scopes.declared_later(node.name):
            message = f"{node.name!r} is used before it is declared, on line {later.at.line}."
            self._findings.error(node, message, "Move the declaration up.")
        elif node.name in self._vocabulary.functions:
            advice = f"Call it, {node.name}(...), or pass it in a lambda: (x) => {node.name}(x)."
            self._findings.error(node, f"{node.name!r} is a built-in function.", advice)
        else:
            self._findings.error(node, f"Unknown name {node.name!r}.", self._name_advice(node.name))
        return Variable()

    def function(self, node: tree.Name) -> Signature | None:
        """None if it is not known what is called."""
        variable = self._scopes.find(node.name)
        meaning = None if variable and variable.type == types.FN else self._defined(node)
        if isinstance(meaning, Variable):
            variable = variable or meaning
        builtin = self._vocabulary.functions.get(node.name)
        if variable and isinstance(variable.value, tree.Lambda):
            parameters = read_parameters(variable.value.parameters, self._findings)
            return Signature(node.name, parameters, ANY)
        if variable and types.could_fit(variable.type, types.FN, self._vocabulary):
            return None
        if isinstance(meaning, Signature):
            return meaning
        if builtin:
            return Signature(builtin.name, builtin.parameters or (), builtin.result)
        if variable or node.name in self._vocabulary.globals:
            advice = f"Write {node.name} without brackets."
            self._findings.error(node, f"{node.name!r} is a value, not a function.", advice)
        else:
            advice = self._function_advice(node.name)
            self._findings.error(node, f"Unknown function {node.name!r}.", advice)
        return None

    def is_known(self, name: str) -> bool:
        tables = (self._module.names, self._vocabulary.globals)
        return bool(self._scopes.find(name)) or any(name in table for table in tables)

    def _defined(self, node: tree.Name) -> Signature | Variable | None:
        definition = self._module.names.get(node.name)
        if definition is None:
            return None
        if definition.module is not self._module:
            owners = [str(used.path) for used in self._module.used if used.declares(node.name)]
            if len(owners) > 1:
                message = f"Duplicate {node.name!r}: both {owners[0]} and {owners[1]} declare it."
                self._findings.error(node, message, "Rename one, or use only one of the files.")
        return self._meanings.get(definition.declaration)

    def _name_advice(self, name: str) -> str:
        known = [*self._scopes.names(), *self._module.names, *self._vocabulary.globals]
        if any(name in self._findings.ids(kind) for kind in self._vocabulary.ids):
            return did_you_mean(name, known, 0.8) or f'An id is a string: "{name}".'
        return ADVICE.get(name) or did_you_mean(name, known) or f"Declare it: let {name} = ...."

    def _function_advice(self, name: str) -> str:
        elsewhere = self._findings.scripts_elsewhere()
        if name in elsewhere:
            return f'Add: use "{elsewhere[name]}"'
        if later := self._scopes.declared_later(name):
            return f"Move its declaration up from line {later.at.line}."
        visible = [*self._scopes.names(), *self._module.names, *self._vocabulary.functions]
        advice = ADVICE.get(name) or did_you_mean(name, [*visible, *elsewhere])
        for script, path in elsewhere.items():
            if script not in visible and repr(script) in advice:
                advice += f' For {script}, add: use "{path}".'
        return advice or "shem_doc lists the built-ins and the scripts that there are."
