"""All that holds in one world only."""

import math
from collections.abc import Iterator, Sequence

from golem.ability.recollection import Notebook
from golem.core.outcome import Failure, Unmet
from golem.game.geometry import Cell
from golem.mind.memory import records
from golem.mind.memory.goals import Goals
from golem.mind.memory.notes import confirmed, named, notes_on, set_note, worded
from golem.mind.memory.pages import PAGE
from golem.mind.memory.records import Death, Located, Place
from golem.mind.memory.search import Passage
from golem.mind.memory.shelf import Shelf
from golem.mind.memory.wording import key_of, quote

MAX_PLACES = 200
MAX_DEATHS = 50
TITLES: dict[Notebook, str] = {"knowledge": "World knowledge", "inventory": "Inventory notes"}


class Atlas:
    def __init__(self, shelf: Shelf, world: str) -> None:
        folder = f"worlds/{world}"
        self.goals = Goals(shelf.document(f"{folder}/goals.md", PAGE))
        self.places = shelf.document(f"{folder}/places.json", records.PLACES)
        self.deaths = shelf.document(f"{folder}/deaths.json", records.DEATHS)
        self.ores = shelf.document(f"{folder}/ores.json", records.SIGHTINGS)
        self.structures = shelf.document(f"{folder}/structures.json", records.SIGHTINGS)
        self.placed = shelf.document(f"{folder}/placed.json", records.PLACED)
        self._notebooks = {name: shelf.document(f"{folder}/{name}.md", PAGE) for name in TITLES}

    def note(self, notebook: Notebook, topic: str, note: str) -> str:
        return set_note(self._notebooks[notebook], TITLES[notebook], topic, note)

    def notes(self, notebook: Notebook) -> list[str]:
        """Newest first."""
        title = TITLES[notebook]
        notes = reversed(notes_on(self._notebooks[notebook].read()))
        return [worded("" if topic == title else topic, text) for topic, text in notes]

    def name_place(self, name: str, position: Cell, dimension: str, today: str) -> str:
        name = named("name", name)
        old = self._place(name)
        if not old and len(self.places.read()) >= MAX_PLACES:
            raise Failure("refused", f"{MAX_PLACES} places are the most. Forget one first.")
        new = Place(name=name, position=position, dimension=dimension, date=today)

        def edit(places: list[Place]) -> None:
            note = "".join(place.note for place in places if key_of(place.name) == key_of(name))
            _forget(places, name)
            places.append(new.model_copy(update={"note": note}))

        self.places.change(edit)
        moved = f" It was at {old.where}." if old and old.where != new.where else ""
        return confirmed(self.places, f"Remembered {quote(name)} at {new.where}.{moved}")

    def forget_place(self, name: str) -> str:
        if not (old := self._place(name)):
            raise Unmet("not_found", f"No place is called {quote(name)}.")
        self.places.change(lambda places: _forget(places, name))
        return confirmed(self.places, f"Forgot {quote(old.name)}, which was at {old.where}.")

    def add_death(self, death: Death) -> None:
        def edit(deaths: list[Death]) -> None:
            deaths[:] = [*deaths, death][-MAX_DEATHS:]

        self.deaths.change(edit)

    def passages(self, here: Cell, dimension: str) -> Iterator[Passage]:
        for notebook, title in TITLES.items():
            yield from (Passage(title.lower(), "", note, True) for note in self.notes(notebook))
        lists: dict[str, Sequence[Located]] = {
            "places": self.places.read(),
            "structures": self.structures.read(),
            "ores": self.ores.read(),
        }
        for source, things in lists.items():
            for thing in things:
                away = distance(thing, here, dimension)
                yield Passage(source, thing.date, str(thing), source == "places", away)
        for death in reversed(self.deaths.read()):
            yield Passage("deaths", death.date, str(death))
        yield from self.goals.passages()

    def _place(self, name: str) -> Place | None:
        return next((p for p in self.places.read() if key_of(p.name) == key_of(name)), None)


def distance(thing: Located, here: Cell, dimension: str) -> float:
    return math.dist(thing.position, here) if thing.dimension == dimension else math.inf


def _forget(places: list[Place], name: str) -> None:
    places[:] = [place for place in places if key_of(place.name) != key_of(name)]
