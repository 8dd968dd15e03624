import pytest

from golem.core.errors import BadInput
from golem.mind.wishes import items_wished_for


@pytest.mark.parametrize(
    ("goal", "items"),
    [
        ("Make an iron pickaxe.", {"iron_pickaxe": 1}),
        ("get 12 Oak Logs and two torches", {"oak_log": 12, "torch": 2}),
        ("get us some iron", {"iron_ingot": 4}),
        ("minecraft:stone_axe", {"stone_axe": 1}),
    ],
)
def test_reads_the_items_in_a_goal(goal, items):
    assert {wish.item: wish.count for wish in items_wished_for(goal)} == items


@pytest.mark.parametrize(
    ("goal", "hint"), [("be happy", "--mind"), ("iron pickax", "iron_pickaxe")]
)
def test_refuses_to_guess(goal, hint):
    with pytest.raises(BadInput, match=hint):
        items_wished_for(goal)


def test_a_count_before_a_long_name_is_no_typo():
    assert [(w.item, w.count) for w in items_wished_for("get 50 cobblestone")] == [
        ("cobblestone", 50)
    ]
