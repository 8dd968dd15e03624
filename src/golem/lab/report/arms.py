"""Which runs are alike, and what to call them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from golem.core.errors import BadInput, quoted
from golem.lab.labels import JOINTS
from golem.lab.report.record import JUDGED, Record
from golem.lab.report.wording import counted, plain, shortened

MODELLESS = ("instinct", "scripted")
NO_MODEL = " (no model)"
MAX_LABEL_CHARACTERS = 300
MAX_LABELS_OFFERED = 20


def has_model(mind: str) -> bool:
    return not all(map(_is_modelless, filter(None, JOINTS.split(mind)[::2])))


def sort_into_arms(records: Sequence[Record]) -> list[str]:
    """Gives each record its arm, and its task's version if need be. Returns notes."""
    notes = _tell_versions_apart(records)
    telling = _varying((None, record.circumstances) for record in records)
    telling |= _varying((record.task, record.hardships) for record in records)
    labels: dict[Hashable, str] = {}
    for record in records:
        terms = record.circumstances | record.hardships
        traits = {name: value for name, value in terms.items() if name in telling}
        key = record.mind, tuple(sorted((traits | record.conditions).items()))
        if key not in labels:
            label = _label(*key)
            labels[key] = f"{label} #{len(labels) + 1}" if label in labels.values() else label
        record.arm = labels[key]
    return notes + _mark_copies(records)


def arm_named(wanted: str, arms: Sequence[str]) -> str:
    """Its label, with or without "(no model)", or some words that only its label has."""

    def words(label: str) -> list[str]:
        return label.replace(NO_MODEL, "").split()

    exact = [arm for arm in arms if words(wanted) in (words(arm), words(plain(arm)))]
    near = exact or [arm for arm in arms if set(words(wanted)) <= set(words(arm))]
    if len(near) == 1:
        return near[0]
    choices = "".join(f"\n  {plain(arm)}" for arm in (near or arms)[:MAX_LABELS_OFFERED])
    fit = "fits several arms" if near else "is no arm of these runs"
    raise BadInput(f"--baseline {quoted(wanted)} {fit}. Choose from:{choices}")


def _is_modelless(spec: str) -> bool:
    return spec.strip().lower() in MODELLESS


def _label(mind: str, traits: Sequence[tuple[str, str]]) -> str:
    team = "".join(part + NO_MODEL * _is_modelless(part) for part in JOINTS.split(mind))
    words = [team, *(f"{name}={value}" for name, value in traits)]
    return shortened(" ".join(words), MAX_LABEL_CHARACTERS)


def _varying(grouped: Iterable[tuple[Hashable, dict[str, str]]]) -> set[str]:
    """The names of the terms that differ within some group."""
    firsts: dict[Hashable, dict[str, str]] = {}
    names: set[str] = set()
    for group, terms in grouped:
        names.update(name for name, _ in firsts.setdefault(group, terms).items() ^ terms.items())
    return names


def _tell_versions_apart(records: Sequence[Record]) -> list[str]:
    versions: dict[str, set[str]] = defaultdict(set)
    for record in records:
        versions[record.task].add(record.task_version)
    for record in records:
        if len(versions[record.task]) > 1:
            record.task += f"@{record.task_version or 'unknown'}"
    return [
        f"The task {task} differs between runs. Its {len(own)} versions are kept apart."
        for task, own in versions.items()
        if len(own) > 1
    ]


def _mark_copies(records: Sequence[Record]) -> list[str]:
    courses: dict[Hashable, set[bytes]] = defaultdict(set)
    for record in records:
        if record.status in JUDGED and record.seed is not None:
            known = courses[record.arm, record.task, record.seed]
            record.is_copy = record.course in known
            known.add(record.course)
    notes = []
    if copies := sum(record.is_copy for record in records):
        notes.append(f"Left out: {counted(copies, 'run')} that repeated another event for event.")
    if repeated := sum(len(known) > 1 for known in courses.values()):
        notes.append(
            f"Run more than once, to different effect: {counted(repeated, 'seed')}. "
            "Each counts once toward success, by its share of successes."
        )
    return notes
