"""Ranking memories against a query, by BM25 over the stems of words."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from golem.mind.memory.wording import folded, one_line

SATURATION = 1.2
LENGTH_WEIGHT = 0.5
NAME_BONUS = 1.5
"""For a place or a note: the character chose to keep those, and code wrote the rest."""
MAX_PASSAGE_CHARACTERS = 700

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")  # Chinese and Japanese have no spaces
_ENDINGS = (r"(?<=\w\w[^s])s$", r"(?<=\w{3})(ing|ed)$", r"(?<=\w{3})e$", r"(?<=\w{3})[iyfv]$")
_FILLERS = re.compile(
    "a|about|an|and|are|at|did|do|does|for|i|in|is|it|me|minecraft|my|of|on|our|s|that|the|to|was|"
    "we|were|what|when|where|which|who|with|you"
)
_SYNONYMS = {"die": "died", "dead": "died", "death": "died", "deaths": "died"}


class Passage(NamedTuple):
    source: str
    day: str
    text: str
    chosen: bool = False
    distance: float = 0.0
    """From the character, in blocks. Of equal matches the nearest comes first."""

    def __str__(self) -> str:
        label = ", ".join(filter(None, (self.source, self.day)))
        return one_line(f"[{label}] {self.text}", MAX_PASSAGE_CHARACTERS)


def dated(item: str) -> tuple[str, str]:
    """The day that a line begins with, if any, and the rest."""
    match = re.match(r"(\d{4}-\d\d-\d\d):? (.*)", item)
    return (match[1], match[2]) if match else ("", item)


def ranked(passages: Iterable[Passage], query: str) -> list[Passage]:
    """Those that match, best first. Equal ones stay in the order given."""
    words = _WORD.findall(folded(query))
    words = [word for word in words if not _FILLERS.fullmatch(word)] or words
    terms = sorted({_stem(_SYNONYMS.get(word, word)) for word in words})
    hits, total = [], 0
    for passage in passages:
        text = folded(f"{passage.source} {passage.day} {passage.text}")
        total += 1
        if any(term in text for term in terms):  # spares splitting most of them
            stems = list(map(_stem, _WORD.findall(text)))
            if counts := {term: stems.count(term) for term in terms if term in stems}:
                hits.append((passage, counts, len(stems)))
    holders = Counter(term for _, counts, _ in hits for term in counts)
    rarity = {term: math.log(1 + (total - n + 0.5) / (n + 0.5)) for term, n in holders.items()}
    usual = sum(size for _, _, size in hits) / max(len(hits), 1) or 1

    def order(hit: tuple[Passage, dict[str, int], int]) -> tuple[float, float]:
        passage, counts, size = hit
        damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * size / usual)
        score = sum(rarity[term] * n / (n + damping) for term, n in counts.items())
        return -score * len(counts) * (NAME_BONUS if passage.chosen else 1), passage.distance

    return [passage for passage, _, _ in sorted(hits, key=order)]


def varied(found: list[Passage], most: int) -> list[Passage]:
    """The best few, in order. Forty veins of iron must not hide the one note about iron."""
    seen: Counter[str] = Counter()
    crowded = []
    for passage in found:
        seen[passage.source] += 1
        crowded.append(seen[passage.source] > (most + 1) // 2)
    best = sorted(range(len(found)), key=crowded.__getitem__)[:most]
    return [found[at] for at in sorted(best)]


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    """A prefix that the word's forms share: "berr" for berry and berries."""
    for ending in _ENDINGS:
        word = re.sub(ending, "", word)
    return word
