"""The members of lists and maps. Only `push`, `set` and `delete` change anything."""

import math

from golem.shem.host import Duration, Pos, Value, Vec, by_name
from golem.shem.runtime.descriptions import Context, describe
from golem.shem.runtime.display import brief, joined, text_of
from golem.shem.runtime.meter import OBJECT_BYTES
from golem.shem.runtime.operators import binary, equal, key_for, require_ordered, store
from golem.shem.runtime.values import NUMBERS, Closure, failure, is_true, point_in

Items = list[Value]
Entries = dict[Value, Value]


async def _mapped(run: Context, items: Items, by: Closure | None) -> Items:
    items = run.snapshot(items)
    if by is None:
        return items
    return [await run.apply(by, item, index) for index, item in enumerate(items)]


async def _first(run: Context, items: Items, test: Closure | None, wanted: bool) -> Items:
    """The first item for which the test comes out as wanted, in a list of one or none."""
    run.meter.spend(0 if test else len(items) // 5)
    for index, item in enumerate(run.snapshot(items)):
        if is_true(await run.apply(test, item, index) if test else item) == wanted:
            return [item]
    return []


async def _filter(run: Context, items: Items, test: Closure) -> Items:
    items = run.snapshot(items)
    return [item for at, item in enumerate(items) if is_true(await run.apply(test, item, at))]


async def _count(run: Context, items: Items, what: Value) -> int:
    if isinstance(what, Closure):
        return len(await _filter(run, items, what))
    return len(items) if what is None else sum(equal(item, what, run.meter) for item in items)


async def _find(run: Context, items: Items, test: Closure) -> Value:
    return next(iter(await _first(run, items, test, True)), None)


async def _any(run: Context, items: Items, test: Closure | None) -> bool:
    return bool(await _first(run, items, test, True))


async def _all(run: Context, items: Items, test: Closure | None) -> bool:
    return not await _first(run, items, test, False)


async def _sort_by(run: Context, items: Items, key: Closure | None) -> Items:
    items = run.snapshot(items)
    keys = await _mapped(run, items, key)
    run.meter.spend(len(keys))
    for each in keys:
        require_ordered(each, each, run.meter)
        require_ordered(keys[0], each, run.meter)
    plain = [each.ms if type(each) is Duration else each for each in keys]
    return [items[index] for index in sorted(range(len(items)), key=plain.__getitem__)]


async def _nearest(run: Context, items: Items, to: Pos | Vec | None) -> Value:
    origin = to or await run.read_global("here")

    def distance(item: Value) -> float:
        run.meter.spend(1)
        if place := point_in(item):
            return math.dist(place.xyz, origin.xyz)
        raise failure(f"nearest() needs positions, or records with a pos, not {brief(item)}.")

    return min(items, key=distance, default=None)


async def _sum(run: Context, items: Items, of: Closure | None) -> Value:
    terms = await _mapped(run, items, of)
    for term in terms:
        if type(term) not in (*NUMBERS, Duration, Pos, Vec):
            raise failure(f"sum() adds numbers, durations or positions, not {brief(term)}.")
    total = terms[0] if terms else 0
    for term in terms[1:]:
        run.meter.spend(1 if type(term) in NUMBERS else 3)
        total = binary("+", total, term, run.meter)
    return total


def _join(run: Context, items: Items, separator: str) -> str:
    pieces = (separator * bool(at) + text_of(item, run.meter) for at, item in enumerate(items))
    return joined(pieces, run.meter)


def _push(run: Context, items: Items, item: Value) -> int:
    run.meter.require_items(len(items) + 1)
    items.append(item)
    run.meter.allocate(OBJECT_BYTES)
    return len(items)


def _delete(run: Context, entries: Entries, key: Value) -> bool:
    key = key_for(key, run.meter)
    was_there = key in entries
    entries.pop(key, None)
    return was_there


LIST = by_name(
    describe("length: int", "How many items it holds.", lambda _, items: len(items)),
    describe("empty: bool", "Whether it holds nothing.", lambda _, items: not items),
    describe("first: T?", "The first item, or none.", lambda _, items: items[0] if items else None),
    describe("last: T?", "The last item, or none.", lambda _, items: items[-1] if items else None),
    describe(
        "includes(item: any): bool",
        "Whether an item equals this one.",
        lambda run, items, item: any(equal(each, item, run.meter) for each in items),
    ),
    describe(
        "count(what: any = none): int",
        "How many items equal this value or pass this lambda; without either, all.",
        _count,
    ),
    describe("filter(test: fn): list<T>", "The items that pass the test.", _filter),
    describe("map(change: fn): list<any>", "What the lambda gives for each item.", _mapped),
    describe("find(test: fn): T?", "The first item that passes the test, or none.", _find),
    describe("any(test: fn? = none): bool", "Whether some item passes, or is true.", _any),
    describe("all(test: fn? = none): bool", "Whether every item passes, or is true.", _all),
    describe(
        "sort_by(key: fn? = none): list<T>",
        "A copy, in rising order of a number, string or duration. Ties keep their order.",
        _sort_by,
    ),
    describe(
        "nearest(to: pos|vec? = none): T?",
        "The position or record that is nearest to a place, or to `here`; none if empty.",
        _nearest,
    ),
    describe(
        "take(count: int): list<T>",
        "The first so many items.",
        lambda _, items, count: items[: max(count, 0)],
    ),
    describe(
        "skip(count: int): list<T>",
        "All but the first so many items.",
        lambda _, items, count: items[max(count, 0) :],
    ),
    describe("reverse(): list<T>", "A copy, last item first.", lambda _, items: items[::-1]),
    describe('join(separator: string = ", "): string', "The items as one text.", _join),
    describe("push(item: any): int", "Adds an item at the end. Gives the new length.", _push),
    describe(
        "sum(of: fn? = none): any", "The total of the items, or of what the lambda gives.", _sum
    ),
)

MAP = by_name(
    describe("keys: list<K>", "Its keys, oldest first.", lambda _, entries: list(entries)),
    describe(
        "values: list<V>", "Its values, oldest first.", lambda _, entries: list(entries.values())
    ),
    describe("size: int", "How many entries it holds.", lambda _, entries: len(entries)),
    describe(
        "get(key: any, default: any = none): V?",
        "The value under this key, or the default.",
        lambda run, entries, key, default: entries.get(key_for(key, run.meter), default),
    ),
    describe(
        "set(key: any, value: any): none",
        "Puts a value under a string, number, position or duration.",
        lambda run, entries, key, value: store(entries, key, value, run.meter),
    ),
    describe(
        "has(key: any): bool",
        "Whether it holds this key.",
        lambda run, entries, key: key_for(key, run.meter) in entries,
    ),
    describe("delete(key: any): bool", "Removes a key, and says whether it was there.", _delete),
)
