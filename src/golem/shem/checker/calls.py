"""Matches the arguments of a call to the parameters."""

from collections.abc import Sequence

from golem.shem.checker import types
from golem.shem.checker.context import Findings, Signature
from golem.shem.diagnostics import did_you_mean
from golem.shem.host import ANY, REQUIRED, Parameter
from golem.shem.syntax import tree


def read_parameters(written: Sequence[tree.Parameter], findings: Findings) -> tuple[Parameter, ...]:
    """One whose type ends in `?` may be left out."""
    parameters = []
    for each in written:
        kind = types.read_type(each.type, findings) if each.type else ANY
        default = each.default or (None if kind.optional else REQUIRED)
        parameters.append(Parameter(each.name, kind, default))
    return tuple(parameters)


def check_arguments(call: tree.Call, signature: Signature, findings: Findings) -> None:
    name, parameters = signature.name, signature.parameters
    usage = f"It is {name}({', '.join(map(_shown, parameters))})."
    takes_rest = bool(parameters) and parameters[-1].is_rest
    if len(call.arguments) > len(parameters) and not takes_rest:
        count = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
        most = "at most " * any(each.default is not REQUIRED for each in parameters)
        message = f"{name}() takes {most}{count}, not {len(call.arguments)}."
        findings.error(call.arguments[len(parameters)], message, usage + _brackets(call, findings))
        return
    last = len(parameters) - 1
    given = [(parameters[min(at, last)], value) for at, value in enumerate(call.arguments)]
    by_name = {parameter.name: parameter for parameter in parameters if not parameter.is_rest}
    unlabelled = {parameter.name for parameter, _ in given}
    for entry in call.named:
        if entry.name not in by_name:
            advice = f"{did_you_mean(entry.name, by_name)} {usage}".strip()
            findings.error(entry, f"{name}() has no label {entry.name!r}.", advice)
        elif entry.name in unlabelled:
            findings.error(entry, f"{name}() is given {entry.name!r} twice.", usage)
        else:
            given.append((by_name[entry.name], entry.value))
    if all(entry.name in by_name for entry in call.named):
        supplied = unlabelled | {entry.name for entry in call.named}
        needed = [p.name for p in parameters if p.default is REQUIRED and not p.is_rest]
        if missing := [repr(each) for each in needed if each not in supplied]:
            findings.error(call, f"{name}() needs {' and '.join(missing)}.", usage)
    for parameter, value in given:
        if not (parameter.default is None and findings.types[value].name == "none"):
            types.require(value, parameter.type, f"{parameter.name!r} of {name}()", findings)


def _shown(parameter: Parameter) -> str:
    if parameter.is_rest:
        return f"...{parameter.name}"
    mark = "" if parameter.default is REQUIRED else "?"
    return f"{parameter.name}{mark}: {str(parameter.type).removesuffix('?')}"


def _brackets(call: tree.Call, findings: Findings) -> str:
    are_numbers = [findings.types[each].name in types.NUMBERS for each in call.arguments]
    return " A position has brackets of its own: f((x, y, z))." * (sum(are_numbers) >= 3)
