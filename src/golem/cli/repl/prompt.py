"""The prompt: history, completion, and input of several lines."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from golem.cli.repl import shorthand
from golem.cli.repl.names import Names
from golem.cli.repl.notebook import Notebook
from golem.cli.repl.session import COMMANDS

MAX_COMPLETIONS = 200
KEYWORDS = (
    "let", "const", "if", "else", "for", "while", "repeat", "return", "log", "wait", "until",
    "timeout", "try", "catch", "finally", "parallel", "race", "spawn", "script", "use",
)  # fmt: skip


class ShemCompleter(Completer):
    def __init__(self, names: Names, notebook: Notebook) -> None:
        self._names, self._notebook = names, notebook

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        statement = re.split(r"[;\n{]", document.text_before_cursor)[-1].lstrip()
        is_a_path = re.fullmatch(r"""(use|run)\s+["']?[\w/-]*""", statement)
        word = re.split(r"[^\w/-]" if is_a_path else r"\W", statement)[-1]
        before = statement.removesuffix(word)
        offers = dict.fromkeys(self._names.paths(), "") if is_a_path else self._offers(before)
        for name in sorted(name for name in offers if name.startswith(word))[:MAX_COMPLETIONS]:
            yield Completion(name, -len(word), display_meta=offers[name] or None)

    def _offers(self, before: str) -> dict[str, str]:
        """Each with a few words on it."""
        vocabulary = self._names.vocabulary
        if owner := re.search(r"(\w*)\W?\.$", before):
            known = vocabulary.globals.get(owner[1])
            members = known and vocabulary.members.get(known.result.name)
            tables = [members] if members else vocabulary.members.values()
            return {name: each.doc for table in tables for name, each in table.items()}
        callees = re.findall(r"(\w+)\([^()]*$", before) or re.findall(r"^\w+", before)
        parameters = (self._names.parameters(callees[-1]) if callees else None) or ()
        kinds = {kind for each in parameters for kind in shorthand.kinds_in(each.type)}
        ids = dict.fromkeys(self._names.ids(kinds), "")
        if before.endswith(('"', "'")):
            return ids or dict.fromkeys(self._names.ids({"item", "block", "entity"}), "")
        values = {name: each.doc for name, each in vocabulary.globals.items()}
        values |= dict.fromkeys(self._notebook.variables, "variable")
        if parameters and "(" not in before:
            return values | ids | {f"{each.name}=": str(each.type) for each in parameters}
        values |= self._names.homes() | dict.fromkeys(self._notebook.scripts, "script")
        values |= {name: each.doc for name, each in vocabulary.functions.items()}
        return values | dict.fromkeys(KEYWORDS if before else (*KEYWORDS, *COMMANDS), "")


def prompt_session(name: str, completer: Completer, history: Path) -> PromptSession[str]:
    keys = KeyBindings()

    @keys.add("enter")
    def run_or_go_on(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if shorthand.is_unfinished(buffer.text):
            buffer.newline()
        else:
            buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def go_on(event: KeyPressEvent) -> None:
        event.current_buffer.newline()

    return PromptSession(
        f"{name}> ",
        history=_history(history),
        completer=completer,
        complete_while_typing=False,
        multiline=True,
        prompt_continuation="... ".rjust(len(name) + 2),
        key_bindings=keys,
    )


def _history(path: Path) -> History:
    with contextlib.suppress(OSError):
        path.touch(0o600)
        return FileHistory(path)
    return InMemoryHistory()
