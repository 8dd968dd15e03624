from typing import Annotated, Literal

import pytest
from pydantic import Field, ValidationError

from golem.core.validation import Checked, explain


class Near(Checked):
    type: Literal["near_by"] = "near_by"


class Far(Checked):
    type: Literal["far"] = "far"


class Table(Checked):
    max_count: int = 1
    side: Literal["left_hand", "right_hand"] | None = None
    words: str | Literal["all"] = ""
    tests: list[Annotated[Near | Far, Field(discriminator="type")]] = []


def test_keys_choices_and_tags_may_be_spelled_otherwise():
    written = {"maxCount": 2, "Side": "Left-Hand", "TESTS": [{"Type": "Near By"}]}
    assert Table(**written) == Table(max_count=2, side="left_hand", tests=[Near()])


def test_free_text_stays_as_it_is():
    assert Table(Words="ALL").words == "ALL"


def test_two_spellings_of_one_key_are_an_error():
    with pytest.raises(ValidationError) as error:
        Table(side="left_hand", Side="right_hand")
    assert "side is given twice" in explain(error.value)
