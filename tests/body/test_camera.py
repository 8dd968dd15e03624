"""The renderer, judged by its pixels. The eye is over flat grass, and looks south."""

import re

import numpy as np
import pytest

from golem.body.camera.canvas import BIOME_TINTED
from golem.body.camera.colours import FALLBACK, block_colour, is_unseen
from golem.body.camera.figures import pieces_of
from golem.body.camera.lighting import light_of
from golem.body.camera.models import WHOLE, parts_of
from golem.body.camera.picture import render
from golem.body.camera.scene import Figure, Scene, View
from golem.body.camera.textures import texture_of
from golem.game.blocks import BLOCKS, parse_state
from golem.game.entities import ENTITY_KINDS
from golem.game.geometry import angles_toward
from golem.game.light import light_in
from golem.game.terrain import Terrain
from golem.game.traits import OPAQUE, has_trait
from golem.world.generation import FlatTerrain
from golem.world.saves import SaveTerrain

EYE = (0.5, 65.62, 0.5)
MIDDLE = (60, 80)
CAVE = ("stone -6 64 -6 6 72 12", "air -3 64 -3 3 67 8")
PIG = Figure("pig", (0.5, 64.0, 6.5), 90.0, (0.9, 0.9))


def land(*fills):
    """A fill is a block, then one corner or two."""
    terrain, flat = Terrain(), FlatTerrain()
    terrain.columns = {(x, z): flat.column(x, z) for x in range(-3, 3) for z in range(-3, 3)}
    for fill in fills:
        block, *numbers = fill.split()
        low, high = np.array(numbers[:3], int), np.array(numbers[-3:], int)
        for offset in np.ndindex(*high - low + 1):
            terrain.set(tuple((low + offset).tolist()), parse_state(block))
    return terrain


def picture(*fills, eye=EYE, yaw=0.0, pitch=0.0, **scene):
    return render(Scene(land(*fills), **scene), View(eye, yaw, pitch, 160, 120, 70, 32))


def pixels(*fills, **options):
    return picture(*fills, **options).pixels.astype(int)


def drawn(*fills):
    """Where these blocks change the picture by more than a shadow does."""
    return abs(pixels(*fills) - pixels())[..., 0] > 45


def leads(channel, image):
    """The share of pixels in which this channel is the strongest."""
    return (image.argmax(axis=-1) == "rgb".index(channel)).mean()


def test_the_sky_is_above_and_the_grass_below():
    image = pixels()
    assert leads("b", image[:55]) == 1 and leads("g", image[72:]) == 1


def test_east_is_on_the_left_of_one_who_looks_south():
    assert np.flatnonzero(drawn("white_wool 3 64 6").any(axis=0)).max() < 80


@pytest.mark.parametrize("block", ["quartz_slab", "white_carpet", "snow[layers=3]"])
def test_a_low_block_is_drawn_lower_than_a_whole_one(block):
    tops = [drawn(f"{name} 0 64 3").any(axis=1).argmax() for name in ("quartz_block", block)]
    assert 0 < tops[0] < tops[1] - 5


@pytest.mark.parametrize("block", ["birch_fence", "torch", "poppy", "quartz_stairs", "cobweb"])
def test_a_shaped_block_lets_some_of_the_wall_behind_it_show(block):
    def hidden(name):
        walls = [
            pixels(f"{dye}_wool -3 64 4 3 68 4", f"{name} 0 65 2", eye=(1.5, 65.9, 0.5))
            for dye in ("red", "blue")
        ]
        return (walls[0] == walls[1]).all(axis=2).sum()

    assert hidden("air") < hidden(block) < hidden("stone")


def test_water_is_blue_and_shows_its_bed():
    sand, mud = (
        pixels(f"{bed} -4 62 1 4 62 9", "water -4 63 1 4 63 9", pitch=40.0)
        for bed in ("sand", "mud")
    )
    assert sand[MIDDLE].argmax() == mud[MIDDLE].argmax() == 2
    assert sand[MIDDLE][0] > mud[MIDDLE][0] + 20


def test_everything_is_blue_under_water():
    wall = "white_wool -9 64 6 9 72 6"
    dry, wet = pixels(wall)[MIDDLE], pixels("water -9 64 -3 9 70 5", wall)[MIDDLE]
    assert abs(dry[2] - dry[0]) < 15 and wet[2] - wet[0] > 40


@pytest.mark.parametrize(
    ("screen", "shows"), [("glass", True), ("oak_leaves", True), ("stone", False)]
)
def test_what_lies_behind_shows_only_through_glass_and_holes(screen, shows):
    red, blue = (
        pixels(f"{screen} -3 64 3 3 68 3", f"{dye}_wool 0 65 4") for dye in ("red", "blue")
    )
    assert (red != blue).any() == shows


@pytest.mark.parametrize("eye", [EYE, (0.5, 65.0, 0.5), (3.0, 67.0, 8.0), (0.5, 70.5, 9.5)])
def test_a_buried_ore_never_shows(eye):
    ores = ("diamond_ore -5 64 -5 5 69 10", "stone -4 64 -4 4 68 9", CAVE[1], "torch 0 64 2")
    for corner in ((0, 65, 9), (4, 68, 9), (-4, 68, -4)):
        aim = dict(zip(("yaw", "pitch"), angles_toward(eye, corner), strict=True))
        plain = pixels(*CAVE, "torch 0 64 2", eye=eye, **aim)
        assert (pixels(CAVE[0], *ores, eye=eye, **aim) == plain).all()


def test_a_cave_is_dark_but_readable_and_a_torch_brightens_it():
    dark, lit = pixels(*CAVE), pixels(*CAVE, "torch 0 64 4")
    assert 8 < dark.mean() < 30 and lit.mean() > 2.5 * dark.mean()
    assert (pixels(*CAVE, "coal_ore 0 65 9") != dark).any()
    assert (pixels(*CAVE, "lava 0 65 11") == dark).all()
    assert pixels(*CAVE, effects=frozenset({"night_vision"})).mean() > 3 * dark.mean()


def test_light_agrees_with_the_rules_of_the_game():
    terrain = land(*CAVE, "air 0 68 0 0 72 0", "torch 2 64 7", "water -3 64 -3 -1 65 3")
    inner = light_in(terrain, (-6, 60, -6), (6, 74, 12))
    whole = light_of(terrain.patch((-22, 44, -22), (22, 90, 28)).states, has_sky=True)
    for ours, theirs in zip(whole, inner, strict=True):
        assert len(np.unique(theirs)) > 10 and (ours[16:-16, 16:-16, 16:-16] == theirs).all()


def test_a_roof_of_slabs_keeps_the_sky_out():
    assert pixels(*CAVE, "air -3 68 -3 3 72 8", "oak_slab -3 68 -3 3 68 8").mean() < 30


def test_night_and_bad_weather_darken_the_ground():
    noon, rain, night = (
        pixels(**scene)[80:].mean() for scene in ({}, {"weather": "rain"}, {"day_time": 18_000})
    )
    assert noon > 1.1 * rain and rain > 1.5 * night and night > 10


def test_the_sun_rises_in_the_east():
    east, west = (pixels(day_time=0, yaw=yaw, pitch=-12.0)[MIDDLE] for yaw in (-90.0, 90.0))
    assert east[0] > 250 > west[0] + 40


def test_other_dimensions_have_no_sky():
    assert leads("r", pixels(dimension="the_nether")[:50]) == 1
    assert pixels(dimension="the_end")[:50].max() < 40


def test_the_blind_see_only_what_is_near():
    image = pixels(effects=frozenset({"blindness"}))
    assert image[:75].max() == 0 < image[-1].max()


def test_land_fades_before_it_ends():
    near_edge = pixels(eye=(0.5, 70.0, 30.5))
    greens = near_edge[:, 80, 1] - near_edge[:, 80, 2]
    assert greens[-1] > 20 and greens[70] < 0 and abs(np.diff(greens[70:])).max() < 30


@pytest.mark.parametrize("y", [-3000.0, -70.0, 330.0, 4000.0])
def test_an_eye_outside_the_world_sees_sky(y):
    assert picture(eye=(0.5, y, 0.5), pitch=90.0).pixels.std(axis=(0, 1)).max() < 40


@pytest.mark.parametrize(("screen", "shows"), [("air", True), ("glass", True), ("stone", False)])
def test_an_entity_shows_unless_a_wall_hides_it(screen, shows):
    wall = f"{screen} -3 64 4 3 67 4"
    with_pig = picture(wall, figures=(PIG,))
    assert (with_pig.pixels != pixels(wall)).any() == shows
    assert with_pig.figures == (PIG,) * shows


def test_the_nearer_of_two_entities_hides_the_other():
    ghast = Figure("ghast", (0.5, 64.0, 3.5), 0.0, (4.0, 4.0))
    for figures in ((PIG, ghast), (ghast, PIG)):
        assert picture(figures=figures).figures == (ghast,)


def test_an_entity_in_the_sky_shows_and_one_behind_the_eye_does_not():
    bat = Figure("phantom", (0.5, 85.0, 0.5), 0.0, (2.0, 2.0))
    assert picture(figures=(bat,), pitch=-90.0).figures == (bat,)
    assert not picture(figures=(PIG,), yaw=180.0).figures


def test_an_entity_has_its_head_the_way_it_faces():
    for yaw, side in ((90.0, 1), (-90.0, -1)):
        horse = Figure("horse", PIG.position, yaw, (1.4, 1.6))
        shown = (pixels(figures=(horse,)) != pixels()).any(axis=2)
        highest = shown[shown.any(axis=1).argmax()]
        assert side * (np.flatnonzero(highest).mean() - 80) > 3


def test_every_block_has_a_colour_and_a_model():
    assert [name for name in BLOCKS if block_colour(name) == FALLBACK and not is_unseen(name)] == []
    assert block_colour("block_from_a_mod") == FALLBACK
    assert block_colour("polished_granite_pillar") == block_colour("granite")
    for name, block in BLOCKS.items():
        shown = not (is_unseen(name) or re.fullmatch("water|bubble_column|moving_piston", name))
        parts = [
            part
            for state in (block.states[0], block.states[-1], block.default_state)
            for part in parts_of(state)
        ]
        assert bool(parts) == shown, name
        assert all(texture_of(part.faces[1])[0, ..., 3].any() for part in parts), name


def test_no_block_that_hides_what_is_behind_it_has_a_hole():
    for name, block in BLOCKS.items():
        if has_trait(block.default_state, OPAQUE):
            (part,) = parts_of(block.default_state)
            assert part.bounds == WHOLE, name
            assert all(texture_of(face)[..., 3].min() >= BIOME_TINTED for face in part.faces), name


def test_every_living_thing_has_a_model():
    for name in [name for name, kind in ENTITY_KINDS.items() if kind.living] + ["from_a_mod"]:
        assert pieces_of(Figure(name, EYE, 0.0, (1.0, 1.0))), name


def test_a_real_river_has_water_below_and_trees_above(shared_data):
    save, terrain = SaveTerrain(shared_data / "saves/river-forest", 1), Terrain()
    terrain.columns = {(x, z): save.column(x, z) for x in range(6, 13) for z in range(2, 8)}
    image = render(Scene(terrain), View((138.5, 64.62, 56.5), 0.0, 0.0, 160, 120, 70, 48)).pixels
    assert leads("b", image[70:, :40]) > 0.9 and leads("g", image[30:45, 110:]) > 0.5
