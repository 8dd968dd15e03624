"""That the screenshot benchmark runs, and reports its slowest picture."""

from benchmarks import screenshot
from benchmarks.land import Land
from benchmarks.report import Conditions
from golem.world.generation import FlatTerrain


async def test_the_ratio_is_that_of_the_slowest_picture(monkeypatch):
    monkeypatch.setattr(Land, "of", lambda _: Land(FlatTerrain()))
    monkeypatch.setattr(screenshot, "VIEW_CHUNKS", 2)
    monkeypatch.setattr(screenshot, "COMPASS", ("north", "east"))
    report = await screenshot.measure(Conditions())
    pictures = report.tables["pictures"]
    assert [shot["direction"] for shot in pictures] == ["north", "east"]
    assert all(shot["kilobytes"] > 10 for shot in pictures)
    assert report.ratio == 1 / max(shot["seconds"] for shot in pictures)
