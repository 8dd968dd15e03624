"""Notes by topic: a heading each, so that one careless call costs one note at most."""

from collections.abc import Collection
from typing import Any

from golem.core.outcome import Failure, Partial, Unmet
from golem.mind.memory.pages import Page
from golem.mind.memory.shelf import Document
from golem.mind.memory.wording import key_of, one_line, quote

MAX_TOPICS = 100
MAX_TOPICS_OFFERED = 12
MAX_NAME_CHARACTERS = 60
MAX_NOTE_CHARACTERS = 600
MAX_REPLACED_CHARACTERS = 120


def notes_on(page: Page, but: Collection[str] = ()) -> list[tuple[str, str]]:
    """Topic and text, oldest first. What a person wrote under no heading is a note too."""
    return [
        (section.title, item)
        for section in page.sections
        if key_of(section.title) not in but
        for item in section.items
    ]


def worded(topic: str, text: str) -> str:
    return f"{topic}: {text}" if topic else text


def named(kind: str, text: str) -> str:
    name = one_line(text, MAX_NAME_CHARACTERS).strip("# ")
    if not key_of(name):
        raise Failure("bad_arguments", f"The {kind} is empty. Give it a word or two.")
    return name


def set_note(document: Document[Page], title: str, topic: str, note: str) -> str:
    topic, note = named("topic", topic), one_line(note, MAX_NOTE_CHARACTERS)
    old = " ".join(document.read().items(topic))
    topics = list(dict.fromkeys(name for name, _ in notes_on(document.read()) if name))
    offer = ", ".join(topics[-MAX_TOPICS_OFFERED:]) or "none"
    if not note and not old:
        raise Unmet("not_found", f"There is no note on {quote(topic)}. Topics: {offer}.")
    if not old and len(topics) >= MAX_TOPICS:
        raise Failure("refused", f"{MAX_TOPICS} topics are the most. Remove one, such as: {offer}.")

    def edit(page: Page) -> None:
        page.entitle(title)
        if note:
            page.put(topic, [note])
        else:
            page.remove(topic)

    document.change(edit)
    before = quote(old, MAX_REPLACED_CHARACTERS)
    if not note:
        return confirmed(document, f"Removed the note, which was {before}.")
    return confirmed(document, f"Noted, in place of {before}." if old else "Noted.")


def confirmed(document: Document[Any], message: str) -> str:
    """Done means that it is on the disk."""
    document.save()
    if document.trouble:
        raise Partial("blocked", f"{message} Its file cannot be saved, so this may not last.")
    return message
