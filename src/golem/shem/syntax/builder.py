"""Makes a node for each rule of grammar.lark, as the parser completes it."""

import dataclasses
from typing import Any

from lark import Transformer, v_args

from golem.shem.diagnostics import rejection
from golem.shem.syntax import tree
from golem.shem.syntax.readings import CONSTANTS
from golem.shem.syntax.scanner import Token
from golem.shem.syntax.tree import Block, Expression, Parameter, Statement, TypeName

MAX_PARAMETERS = 32
_SPELLINGS = {"===": "==", "!==": "!=", "&&": "and", "||": "or", "!": "not"}
Parameters = tuple[Parameter, ...]


@v_args(inline=True)
class Builder(Transformer[Any, Any]):
    def start(self, *items: tree.Node) -> tuple[tree.Node, ...]:
        return items

    def use(self, word: Token, path: Token) -> tree.Use:
        return tree.Use(path.at, str(path.value))

    def script(
        self, word: Token, name: Token, parameters: Parameters, result: TypeName | None, body: Block
    ) -> tree.Script:
        return tree.Script(name.at, name.text, parameters, result, body, word.doc)

    def reflex(self, word: Token, name: Token, priority: int | None, on: tree.On) -> tree.Reflex:
        return tree.Reflex(name.at, name.text, priority, on, word.doc)

    def priority(self, minus: Token | None, number: Token) -> int:
        if not isinstance(number.value, int):
            raise rejection(number.at, "A priority is a whole number.", "Write: priority 50.")
        return -number.value if minus else number.value

    def on(
        self, event: Token, parameters: Parameters | None, when: Expression | None, body: Block
    ) -> tree.On:
        return tree.On(event.at, event.text, parameters or (), when, body)

    def parameters(self, *parameters: Parameter) -> Parameters:
        if len(parameters) > MAX_PARAMETERS:
            message = f"There can be at most {MAX_PARAMETERS} parameters."
            raise rejection(parameters[MAX_PARAMETERS].at, message, "Pass a list or a map.")
        return parameters

    def parameter(
        self, name: Token, declared: TypeName | None, default: Expression | None
    ) -> Parameter:
        return Parameter(name.at, name.text, declared, default)

    def type(self, name: Token, arguments: tuple[TypeName, ...] | None) -> TypeName:
        return TypeName(name.at, name.text, arguments or ())

    def optional_type(self, inner: TypeName) -> TypeName:
        return dataclasses.replace(inner, optional=True)

    def list_type(self, item: TypeName) -> TypeName:
        return TypeName(item.at, "list", (item,))

    def type_arguments(self, *arguments: TypeName) -> tuple[TypeName, ...]:
        return arguments

    def block(self, brace: Token, *statements: Statement) -> Block:
        return Block(brace.at, statements)

    def body(self, statement: Statement) -> Block:
        return statement if isinstance(statement, Block) else Block(statement.at, (statement,))

    def timed(
        self, statement: Statement, word: Token, limit: Expression, otherwise: Block | None
    ) -> tree.Timeout:
        return tree.Timeout(statement.at, limit, statement, otherwise)

    timed_block = timed

    def branch(self, word: Token, test: Expression, then: Block, other: Block | None) -> tree.If:
        return tree.If(word.at, test, then, other)

    def for_loop(self, word: Token, names: Parameters, source: Expression, body: Block) -> tree.For:
        return tree.For(word.at, names[0] if len(names) == 2 else None, names[-1], source, body)

    def loop_names(self, *words: Token) -> Parameters:
        return tuple(Parameter(word.at, word.text) for word in words if word.type == "NAME")

    def while_loop(self, word: Token, condition: Expression, body: Block) -> tree.While:
        return tree.While(word.at, condition, body)

    def repeat_loop(self, word: Token, times: Expression, body: Block) -> tree.Repeat:
        return tree.Repeat(word.at, times, body)

    def timeout(
        self, word: Token, limit: Expression, body: Block, otherwise: Block | None
    ) -> tree.Timeout:
        return tree.Timeout(word.at, limit, body, otherwise)

    def attempt(
        self,
        word: Token,
        body: Block,
        catch: tuple[Parameter | None, Block] | None,
        cleanup: Block | None,
    ) -> tree.Try:
        error, handler = catch or (None, None)
        return tree.Try(word.at, body, error, handler, cleanup)

    def catch(self, name: Token | None, body: Block) -> tuple[Parameter | None, Block]:
        return Parameter(name.at, name.text) if name else None, body

    def parallel(self, word: Token, *branches: Block) -> tree.Parallel:
        return tree.Parallel(word.at, branches)

    def race(self, word: Token, *branches: Block) -> tree.Race:
        return tree.Race(word.at, branches)

    def let(
        self, word: Token, name: Token, declared: TypeName | None, value: Expression | None
    ) -> tree.Let:
        constant = word.text == "const"
        if constant and value is None:
            advice = f"Write: const {name.text} = ..., or declare it with let."
            raise rejection(name.at, "A constant needs a value.", advice)
        value = value or tree.Literal(name.at, None)
        return tree.Let(name.at, name.text, declared, value, constant, word.doc)

    def assign(self, target: Expression, sign: Token, value: Expression) -> tree.Assign:
        if not isinstance(target, tree.Name | tree.Member | tree.Index):
            message = "Only a variable, a member or an element can be assigned to."
            raise rejection(sign.at, message, "To compare, write ==.")
        return tree.Assign(target.at, target, sign.text[:-1] or None, value)

    def step(self, target: Expression, sign: Token) -> tree.Assign:
        return self.assign(target, sign, tree.Literal(sign.at, 1))

    def evaluate(self, value: Expression) -> tree.Evaluate:
        return tree.Evaluate(value.at, value)

    def stop(self, word: Token) -> tree.Break:
        return tree.Break(word.at)

    def skip(self, word: Token) -> tree.Continue:
        return tree.Continue(word.at)

    def give(self, word: Token, value: Expression | None) -> tree.Return:
        return tree.Return(word.at, value)

    def fail(self, word: Token, value: Expression) -> tree.Fail:
        return tree.Fail(word.at, value)

    def log(self, word: Token, first: Expression, *rest: Expression) -> tree.Log:
        spaced = [part for value in rest for part in (tree.Literal(value.at, " "), value)]
        return tree.Log(word.at, tree.Template(first.at, (first, *spaced)) if rest else first)

    def say(self, word: Token, value: Expression) -> tree.Evaluate:
        if not isinstance(value, tree.Template) and not (
            isinstance(value, tree.Literal) and isinstance(value.value, str)
        ):
            value = tree.Template(value.at, (value,))  # any value can be said
        return tree.Evaluate(word.at, tree.Call(word.at, tree.Name(word.at, "say"), (value,), ()))

    def wait(self, word: Token, duration: Expression) -> tree.Wait:
        return tree.Wait(word.at, duration)

    def wait_until(
        self,
        word: Token,
        condition: Expression,
        timeout: Token | None,
        limit: Expression | None,
        otherwise: Block | None,
    ) -> tree.WaitUntil:
        return tree.WaitUntil(word.at, condition, limit, otherwise)

    def conditional(self, test: Expression, then: Expression, other: Expression) -> Expression:
        return tree.Conditional(test.at, test, then, other)

    def short_lambda(self, name: Token, body: Expression | Block) -> Expression:
        return tree.Lambda(name.at, (Parameter(name.at, name.text),), body)

    def long_lambda(self, start: Token, names: Parameters, body: Expression | Block) -> Expression:
        return tree.Lambda(start.at, names, body)

    def logical(self, left: Expression, sign: Token, right: Expression) -> Expression:
        return tree.Logical(sign.at, _SPELLINGS.get(sign.text, sign.text), left, right)

    def binary(self, left: Expression, sign: Token, right: Expression) -> Expression:
        return tree.Binary(sign.at, _SPELLINGS.get(sign.text, sign.text), left, right)

    def unary(self, sign: Token, operand: Expression) -> Expression:
        return tree.Unary(sign.at, _SPELLINGS.get(sign.text, sign.text), operand)

    def member(self, owner: Expression, dot: Token, name: Token) -> Expression:
        return tree.Member(name.at, owner, name.text, dot.text == "?.")

    def index(self, owner: Expression, bracket: Token, index: Expression) -> Expression:
        return tree.Index(bracket.at, owner, index)

    def call(self, callee: Expression, *given: Expression | tree.Entry) -> Expression:
        named = tuple(each for each in given if isinstance(each, tree.Entry))
        plain = tuple(each for each in given if not isinstance(each, tree.Entry))
        if named and given.index(named[0]) < len(plain):
            message = "An argument without a label follows one with a label."
            raise rejection(plain[-1].at, message, "Label it too, or move it to the front.")
        return tree.Call(callee.at, callee, plain, named)

    def entry(self, key: Token, value: Expression) -> tree.Entry:
        return tree.Entry(key.at, str(key.value), value)

    def short_entry(self, name: Token) -> tree.Entry:
        return tree.Entry(name.at, name.text, self.name(name))

    def literal(self, token: Token) -> Expression:
        is_word = token.type == "CONSTANT"
        return tree.Literal(token.at, CONSTANTS[token.text] if is_word else token.value)

    def duration(self, token: Token) -> Expression:
        return tree.Duration(token.at, float(token.value))

    def name(self, token: Token) -> Expression:
        return tree.Name(token.at, token.text)

    def template(self, quote: Token, *parts: Expression) -> Expression:
        return tree.Template(quote.at, parts)

    def list_of(self, bracket: Token, *items: Expression) -> Expression:
        return tree.ListOf(bracket.at, items)

    def map_of(self, brace: Token, *entries: tree.Entry) -> Expression:
        return tree.MapOf(brace.at, entries)

    def group(self, bracket: Token, *parts: Expression) -> Expression:
        if len(parts) not in (1, 3):
            message = f"A position has three parts, not {len(parts)}."
            raise rejection(bracket.at, message, "Write (x, y, z), or [a, b] for a list.")
        return parts[0] if len(parts) == 1 else tree.Triple(bracket.at, *parts)

    def spawn(self, word: Token, body: Block) -> Expression:
        return tree.Spawn(word.at, body)
