import pytest

from golem.core import events
from golem.core.errors import BadInput
from tests.support.written_logs import DONE, FAILED, MODEL, NOT_YET, at, call

INSTINCT = "instinct (no model)"


def pick(rows, *keys, **where):
    chosen = (row for row in rows if where.items() <= row.items())
    return [tuple(row[key] for key in keys) for row in chosen]


def overall(report):
    return report["arms"][0]


def test_errors_are_shown_and_are_no_failures(logs, report):
    logs.series("ssssssssfteee")
    row = overall(report())
    assert (row["successes"], row["trials"], row["errors"], row["timeouts"]) == (8, 10, 3, 1)
    assert (row["success_low"], row["success_high"]) == pytest.approx((0.490162, 0.943318), 1e-5)


def test_an_arm_of_errors_alone_has_no_rate(logs, report, shown):
    logs.series("ee", reason="No credit.")
    logs.series("ss", mind="instinct")
    assert pick(report()["arms"], "success_rate", task=None) == [(1,), (None,)]
    assert "No credit." in shown(html=logs.folder / "r.html")


def test_only_shared_seeds_are_paired(logs, report):
    logs.series("ffffffsssf", mind="instinct")
    logs.series("sssssssse sss")
    rows = report()["differences"]
    keys = "arm", "baseline", "pairs", "higher", "lower", "difference", "p", "within_noise"
    assert pick(rows, *keys, task=None, measure="success") == [
        (MODEL, INSTINCT, 8, 6, 0, 0.75, 0.03125, False)
    ]
    assert "75 points more often" in rows[0]["sentence"]
    assert "more than noise" in rows[0]["sentence"]


def test_three_runs_each_prove_nothing(logs, shown):
    logs.series("fff", mind="instinct")
    logs.series("sss")
    assert "within noise (p = 0.25): it takes at least 6" in " ".join(shown().split())


def test_a_lucky_task_among_many_is_within_noise(logs, report):
    for task in "abc":
        logs.series("ffffff" if task == "a" else "ssssss", mind="instinct", task=task)
        logs.series("ssssss", task=task)
    keys = "p", "p_corrected", "within_noise", "sentence"
    [(*figures, sentence)] = pick(report()["differences"], *keys, task="a")
    assert figures == [0.03125, 0.09375, True]
    assert "Among 3 comparisons" in sentence


def test_times_are_compared_where_both_succeeded(logs, report):
    logs.series("sssssssf", seconds=100, mind="instinct")
    logs.series("tsssssss", seconds=70)
    keys = "pairs", "difference", "low", "high", "within_noise"
    rows = report()["differences"]
    assert pick(rows, *keys, task="wood", measure="seconds") == [(6, -30, -30, -30, False)]
    assert "30.0s faster" in rows[-1]["sentence"]


def test_running_the_same_again_is_no_new_evidence(logs, report):
    for _ in range(5):
        logs.series("fff", mind="instinct")
        logs.series("sss")
    found = report()
    assert pick(found["arms"], "trials", "runs", "copies", task=None) == [(3, 3, 12)] * 2
    assert found["differences"][0]["within_noise"]


def test_a_seed_run_many_times_counts_once(logs, report):
    for seconds, status in enumerate(["success", "success", "success", "failed"]):
        logs.write(status=status, seconds=seconds)
    logs.write(status="failed", seed=2)
    row = overall(report())
    assert (row["runs"], row["trials"], row["success_rate"]) == (5, 2, 0.375)


def test_runs_without_a_seed_are_trials_of_their_own_and_pair_with_none(logs, report):
    for mind in (MODEL, MODEL, "instinct"):
        logs.write(seed=None, mind=mind)
    found = report()
    assert pick(found["arms"], "trials", task=None) == [(1,), (2,)]
    assert not found["differences"]


def test_it_says_when_the_seed_changed_nothing(logs, report):
    logs.series("ss", task="varied")
    for seed in (1, 2):
        logs.write(seed=seed, task="flat")
    assert [note[:22] for note in report()["notes"]] == ["In flat, an arm played"]


@pytest.mark.parametrize(
    ("other", "labels"),
    [
        ({"conditions": {"chat": False, "memory": "none"}}, ["", " chat=off memory=none"]),
        ({"sight": "all"}, [" sight=all", " sight=exposed"]),
        ({"world": "wire", "task": "other"}, [" world=embedded", " world=wire"]),
        ({"faults": {"input_lag": 2}}, ["", " input_lag=2"]),
        ({"faults": {"input_lag": 2}, "task": "laggy"}, [""]),
        ({"paths": {"save": "C:\\saves\\forest"}}, ["", " save=forest"]),
        ({"recipe": {"limits": {"decisions": 5}}}, ["", " limits.decisions=5"]),
        ({"recipe": {"settings": {"model": {"max_tokens": 9}}}}, ["", " model.max_tokens=9"]),
    ],
)
def test_what_is_not_alike_is_another_arm(logs, report, other, labels):
    logs.write()
    logs.write(**other)
    assert pick(report()["arms"], "arm", task=None) == [(MODEL + label,) for label in labels]


def test_an_edited_task_is_another_task(logs, report):
    logs.write(recipe={"task": {"goal": "One log."}})
    logs.write(recipe={"task": {"goal": "Two logs."}}, mind="instinct")
    found = report()
    assert len({run["task"] for run in found["runs"]}) == 2
    assert not found["differences"]
    assert "2 versions are kept apart" in found["notes"][0]


def test_a_fork_names_its_minds_without_a_model(logs, report):
    logs.write(mind="scripted -> instinct after 1 + scripted")
    logs.write(mind=f"instinct -> {MODEL} after 3")
    assert pick(report()["arms"], "arm", "has_model", task=None) == [
        (f"scripted (no model) -> {INSTINCT} after 1 + scripted (no model)", False),
        (f"{INSTINCT} -> {MODEL} after 3", True),
    ]


def test_arms_that_are_spelled_alike_stay_apart(logs, report):
    logs.write(mind="x chat=off")
    logs.write(mind="x", conditions={"chat": False})
    assert pick(report()["arms"], "runs", task=None) == [(1,), (1,)]


def test_a_team_names_its_members_without_a_model(logs, report):
    logs.write(mind=f"scripted + {MODEL}")
    row = overall(report())
    assert (row["arm"], row["has_model"]) == (f"scripted (no model) + {MODEL}", True)


def test_the_baseline_is_found_by_a_part_of_its_label(logs, report):
    logs.series("ss", mind="instinct")
    logs.series("sf")
    logs.series("ff", conditions={"memory": "none"})
    logs.series("ff", conditions={"memory": "none", "chat": False})
    assert len(pick(report()["differences"], task=None, measure="success")) == 6
    found = report(baseline=MODEL)
    assert pick(found["differences"], "baseline", task=None, measure="success") == [(MODEL,)] * 3
    assert report(baseline="instinct")["baseline"] == INSTINCT
    assert report(baseline="chat=off")["baseline"] == f"{MODEL} chat=off memory=none"
    with pytest.raises(BadInput, match="fits several"):
        report(baseline="memory=none")
    with pytest.raises(BadInput, match=r"no arm.*\n  instinct"):
        report(baseline="nobody")


def test_many_arms_are_compared_with_the_first(logs, report):
    for mind in ("a:1", "a:2", "a:3", "a:4", "scripted"):
        logs.write(mind=mind)
    rows = report()["differences"]
    assert pick(rows, "baseline", task=None, measure="success") == [("scripted (no model)",)] * 4


def test_among_many_arms_a_minds_conditions_are_still_compared(logs, report):
    for mind in ("instinct", MODEL):
        for conditions in ({}, {"memory": "none"}, {"memory": "plan"}):
            logs.write(mind=mind, conditions=conditions)
    pairs = pick(report()["differences"], "baseline", "arm", task=None, measure="success")
    assert pairs[5:] == [(MODEL, f"{MODEL} memory=none"), (MODEL, f"{MODEL} memory=plan")]
    assert len(pick(report(baseline=MODEL)["differences"], task=None, measure="success")) == 5


def test_runs_on_a_server_are_trials_of_their_own_and_never_paired(logs, report):
    for mind in ("instinct", MODEL, MODEL):
        logs.write(mind=mind, world="server 1.21.4")
    found = report()
    assert (pick(found["arms"], "trials", task=None), found["differences"]) == ([(1,), (2,)], [])
    assert any("on a server" in note for note in found["notes"])


def test_a_milestone_that_few_reach_has_no_half_time(logs, report):
    log, table = events.Milestone("log"), events.Milestone("table")
    logs.write(call(1, "a"), at(2, log), call(3, "b"), at(5, table), at(6, log), seconds=9)
    logs.write(call(1, "a"), call(2, "b"), call(3, "c"), at(10, log), seed=2, status="timeout")
    logs.write(seed=3, status="failed")
    logs.write(at(1, table), seed=4, status="error")
    keys = "milestone", "reached", "runs", "median_seconds", "median_decisions", "half_by_seconds"
    assert pick(report()["milestones"], *keys) == [
        ("table", 1, 3, 5, 2, None),
        ("log", 2, 3, 6, 2, 10),
        ("success", 1, 3, 9, 2, None),
    ]


def test_failures_are_charged_to_successes_and_errors_are_not(logs, report):
    for seed, status in enumerate(["success", "success", "failed", "error"]):
        logs.write(at(1, events.ModelAnswered("", cost_usd=0.5)), seed=seed, status=status)
    row = overall(report())
    assert (row["cost_per_success_usd"], row["uncounted_cost_usd"]) == (0.75, 0.5)


def test_an_unknown_price_is_not_shown_as_free(logs, report, shown):
    logs.write(at(1, events.ModelAnswered("")))
    logs.write(at(1, events.ModelAnswered("")), mind="ollama:small")
    assert pick(report()["arms"], "unpriced_answers", task=None) == [(0,), (1,)]
    assert "unknown" in shown()


def test_conduct_is_followed_for_each_agent(logs, report):
    logs.write(
        call(1, "go", FAILED, x=1, y=2),
        call(2, "eat", by="Flora"),
        call(3, "go", FAILED, y=2, x=1),
        call(4, "go", DONE, x=5, y=2),
        call(5, "finish", NOT_YET),
        call(6, "finish", NOT_YET),
    )
    keys = "decisions", "repeated_calls", "failures_followed", "changes_of_course", "false_claims"
    assert pick(report()["runs"], *keys) == [(6, 2, 3, 1, 2)]


def test_a_long_call_fails_as_itself_though_others_came_between(logs, report):
    logs.write(
        at(1, events.ToolCalled("obtain", {"item": "log"})),
        call(2, "obtain", item="dirt"),
        at(3, events.ToolFinished("obtain", FAILED)),
        call(4, "obtain", item="log"),
    )
    assert pick(report()["runs"], "failures_followed", "changes_of_course") == [(1, 0)]


def test_deaths_messages_handovers_and_scores(logs, report, shown):
    def death(message):
        return events.Perished(message, (0, 64, 0))

    for seed in (1, 2):
        logs.write(
            at(1, death("Clay was slain by Zombie"), death("Clay drowned"), events.Said("Hi")),
            at(2, death("Flora was slain by Zombie using [Stick]"), by="Flora"),
            at(3, events.HandedOver("Flora", "bread", 3)),
            at(4, events.Scored("success", 1 / seed)),
            at(4, events.Scored("failed", 0), by="Flora"),
            seed=seed,
        )
    found = report()
    assert pick(found["deaths"], "cause", "deaths", task=None) == [
        ("was slain by Zombie", 4),
        ("drowned", 2),
    ]
    assert pick(found["arms"], "messages", "handovers", "items_handed_over")[0] == (2, 2, 6)
    assert pick(found["scores"], "agent", "successes", "mean_score") == [
        ("Clay", 2, 0.75),
        ("Flora", 0, 0),
    ]
    assert {"Deaths", "Scores", "Messages and hand-overs"} <= set(shown().splitlines())
