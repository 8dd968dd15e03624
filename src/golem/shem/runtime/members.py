"""The members of positions, strings, numbers, durations, errors and handles."""

import math

from golem.shem.host import Builtin, Pos, Value, Vec, by_name
from golem.shem.runtime.descriptions import Context, describe
from golem.shem.runtime.values import Handle, bounded, error_record, point, rounded, vector

CHARACTERS_PER_STEP = 200
MAX_DIGITS = 12

Point = Pos | Vec


def _offset(_: Context, start: Point, x: float, y: float, z: float) -> Point:
    make = point if type(start) is Pos else vector
    return make(start.x + x, start.y + y, start.z + z)


def _toward(run: Context, start: Point, target: Point, distance: float) -> Point:
    apart = math.dist(start.xyz, target.xyz)
    steps = [
        (there - here) / apart * distance if apart else 0
        for here, there in zip(start.xyz, target.xyz, strict=True)
    ]
    return _offset(run, start, *(map(rounded, steps) if type(start) is Pos else steps))


def _cell(place: Point) -> Pos:
    return place.floor() if isinstance(place, Vec) else place


def _points(kind: str, part: str) -> dict[str, Builtin]:
    return by_name(
        describe(f"x: {part}", "East of the origin.", lambda _, p: p.x),
        describe(f"y: {part}", "The height.", lambda _, p: p.y),
        describe(f"z: {part}", "South of the origin.", lambda _, p: p.z),
        describe(
            f"above(blocks: int = 1): {kind}",
            "So many blocks higher.",
            lambda run, p, blocks: _offset(run, p, 0, blocks, 0),
        ),
        describe(
            f"below(blocks: int = 1): {kind}",
            "So many blocks lower.",
            lambda run, p, blocks: _offset(run, p, 0, -blocks, 0),
        ),
        describe(
            f"offset(x: number = 0, y: number = 0, z: number = 0): {kind}",
            "Moved by so much along each axis.",
            _offset,
        ),
        describe(
            "dist(to: pos|vec): float",
            "The straight distance to another place.",
            lambda _, p, to: math.dist(p.xyz, to.xyz),
        ),
        describe(
            "dist_xz(to: pos|vec): float",
            "The distance to another place, whatever their heights.",
            lambda _, p, to: math.hypot(p.x - to.x, p.z - to.z),
        ),
        describe(
            f"toward(target: pos|vec, distance: number = 1): {kind}",
            "The place so many blocks along the line to the target. A negative distance is away.",
            _toward,
        ),
        describe("floor(): pos", "The cell that it lies in.", lambda _, p: _cell(p)),
        describe(
            "center(): vec",
            "The middle of the cell that it lies in.",
            lambda run, p: _offset(run, _cell(p), 0.5, 0.5, 0.5),
        ),
    )


def _scanned(run: Context, text: str) -> str:
    run.meter.spend(len(text) // CHARACTERS_PER_STEP)
    return text


def _split(run: Context, text: str, separator: str | None) -> list[str]:
    _scanned(run, text)
    most = run.meter.limits.collection_items
    parts = list(text[: most + 1]) if separator == "" else text.split(separator, most)
    run.meter.require_items(len(parts))
    run.meter.spend(len(parts) // 10)
    return [run.meter.admit(part) for part in parts]


def _replace(run: Context, text: str, old: str, new: str) -> str:
    found = _scanned(run, text).count(old)
    run.meter.require_characters(len(text) + found * (len(new) - len(old)))
    run.meter.spend(found // 20)
    return text.replace(old, new)


def round_to(_: Context, number: float, digits: int) -> float:
    digits = max(-MAX_DIGITS, min(digits, MAX_DIGITS))
    if digits > 0:
        return float(rounded(number * 10**digits) / 10**digits)
    return int(bounded(rounded(number / 10**-digits if digits else number) * 10**-digits))


async def _wait(run: Context, handle: Handle) -> Value:
    await run.join(handle)
    if handle.error and handle.error.kind != "cancelled":
        raise handle.error.with_traceback(None)
    return handle.result


def _numbers(kind: str) -> dict[str, Builtin]:
    return by_name(
        describe("floor: int", "Rounded down.", lambda _, number: math.floor(number)),
        describe("ceil: int", "Rounded up.", lambda _, number: math.ceil(number)),
        describe("round: int", "The nearest whole number; halves go up.", lambda _, n: rounded(n)),
        describe(f"abs: {kind}", "Without its sign.", lambda _, number: abs(number)),
    )


STRING = by_name(
    describe("length: int", "How many characters it has.", lambda _, text: len(text)),
    describe("empty: bool", "Whether it has no characters.", lambda _, text: not text),
    describe("upper: string", "In capitals.", lambda run, text: _scanned(run, text).upper()),
    describe("lower: string", "In small letters.", lambda run, text: _scanned(run, text).lower()),
    describe(
        "trim: string",
        "Without white space at either end.",
        lambda run, text: _scanned(run, text).strip(),
    ),
    describe(
        "includes(part: string): bool",
        "Whether this occurs in it.",
        lambda run, text, part: part in _scanned(run, text),
    ),
    describe(
        "starts_with(part: string): bool",
        "Whether it begins with this.",
        lambda run, text, part: text.startswith(_scanned(run, part)),
    ),
    describe(
        "ends_with(part: string): bool",
        "Whether it ends with this.",
        lambda run, text, part: text.endswith(_scanned(run, part)),
    ),
    describe(
        "split(separator: string? = none): list<string>",
        'The parts between separators; without one, its words; with "", its characters.',
        _split,
    ),
    describe("replace(old: string, new: string): string", "With every `old` replaced.", _replace),
)

DURATION = by_name(
    describe("ms: int", "In whole milliseconds.", lambda _, time: rounded(time.ms)),
    describe("seconds: float", "In seconds.", lambda _, time: time.ms / 1000),
)

ERROR = by_name(
    describe("kind: string", 'What went wrong, such as "timeout" or "unreachable".'),
    describe("message: string", "The same in words."),
)

HANDLE = by_name(
    describe("done: bool", "Whether it has ended, in any way.", lambda _, h: h.ended.done()),
    describe("result: any", "What it returned; none until then.", lambda _, h: h.result),
    describe(
        "error: error?",
        "Why it failed, or that it was cancelled; else none.",
        lambda _, h: h.error and error_record(h.error),
    ),
    describe("cancel(): none", "Asks it to end. Its `finally` runs.", lambda _, h: h.cancel()),
    describe(
        "wait(): any",
        "Waits for its end, and gives its result or raises its error. If cancelled, gives none.",
        _wait,
        blocks=True,
    ),
)

POS, VEC = _points("pos", "int"), _points("vec", "float")
INT, FLOAT = _numbers("int"), _numbers("float")
