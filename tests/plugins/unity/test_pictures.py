"""What an imported scene shows. A letter is a unit square of that colour."""

import pytest

import footlight as fl


def sprite(reference, **fields):
    return "SpriteRenderer", {"m_Sprite": reference, **fields}


def show(unity, size, *things):
    unity.asset("Level.unity", unity.camera(size), *things)
    unity.run("Level.unity")
    assert not unity.problems()
    return unity.picture(size)


def box(x, y, width, height):
    return {"x": x, "y": y, "width": width, "height": height}


@pytest.mark.parametrize(
    ("rotation", "expected"),
    [
        ((0, 0, 0, 1), ["rg", "bw"]),
        ((0, 0, 0.7071068, 0.7071068), ["gw", "rb"]),
        ((0, 1, 0, 0), ["gr", "wb"]),
        ((1, 0, 0, 0), ["bw", "rg"]),
        ((0.7071068, 0.7071068, 0, 0), ["wg", "br"]),
    ],
)
def test_rotations_and_turning_over(unity, rotation, expected):
    image = sprite(unity.image("a.png", ["rg", "bw"], spritePivot=(0, 0)))
    thing = unity.thing(10, "A", image, m_LocalPosition=(1, 1, 0), m_LocalRotation=rotation)
    assert show(unity, 2, thing) == expected
    assert not unity.result.notes


@pytest.mark.parametrize(
    "ids",
    [
        {"internalID": -77},
        {"internalIDToNameTable": [{"first": {213: -77}, "second": "low"}]},
        {"fileIDToRecycleName": {-77: "low"}},
    ],
)
def test_slices_count_from_the_bottom_and_keep_their_pivots(unity, ids):
    low = {"name": "low", "rect": box(1, 0, 2, 1), "alignment": 9, "pivot": (0, -1)}
    sheet = {"sprites": [{"name": "top", "rect": box(0, 1, 1, 1)}, low | ids]}
    unity.image("a.png", ["www", "wrg"], spriteMode=2, spriteSheet=sheet, **ids)
    assert show(unity, 2, unity.thing(10, "A", sprite(unity.ref(-77, "a.png")))) == ["rg", ".."]


def test_sorting_layers_groups_and_z_keep_the_order(unity):
    layers = [{"name": "Default", "uniqueID": 0}, {"name": "Front", "uniqueID": 4294967295}]
    unity.settings("TagManager", m_SortingLayers=layers)
    red, green = (unity.image(f"{c}.png", [c], alignment=6) for c in "rg")
    group = "SortingGroup", {"m_SortingOrder": 1}
    assert show(
        unity,
        2,
        unity.thing(10, "Near", sprite(green), m_LocalPosition=(0, 0, -1)),
        unity.thing(20, "Far", sprite(red), m_LocalPosition=(0, 0, 1)),
        unity.thing(30, "Front", sprite(green, m_SortingLayerID=-1), m_LocalPosition=(1, 0, 5)),
        unity.thing(40, "Back", sprite(red, m_SortingOrder=9), m_LocalPosition=(1, 0, 0)),
        unity.thing(
            50, "Group", group, sprite(green, m_SortingOrder=-9), m_LocalPosition=(0, 1, 0)
        ),
        unity.thing(60, "Plain", sprite(red), m_LocalPosition=(0, 1, 0)),
    ) == ["g.", "gg"]


@pytest.mark.parametrize(("mode", "middle"), [(1, "wrrggw"), (2, "wrgrgw")])
def test_sliced_and_tiled_renderers_are_drawn_at_their_size(unity, mode, middle):
    image = unity.image("a.png", ["bbbb", "wrgw"], alignment=6, spriteBorder=(1, 0, 1, 1))
    picture = show(unity, 6, unity.thing(10, "A", sprite(image, m_DrawMode=mode, m_Size=(6, 3))))
    assert picture == ["......"] * 3 + ["bbbbbb", middle, middle]


def test_a_polygon_sprite_is_cut_to_its_outline(unity):
    sheet = {"outline": [[(-2, -2), (2, -2), (-2, 1.8)]]}
    image = unity.image("a.png", ["wwww"] * 4, spriteMode=3, alignment=6, spriteSheet=sheet)
    assert show(unity, 4, unity.thing(10, "A", sprite(image))) == ["....", "w...", "ww..", "www."]


def test_built_in_and_absent_images_each_get_a_picture_and_a_found_one_replaces_it(unity):
    unity.file("a.png", None, {"spriteMode": 1, "spritePixelsToUnits": 64, "alignment": 6})
    square = {"fileID": 7482667652216324306, "guid": "311925a002f4447b3a28927169b83ea6"}
    things = [
        unity.thing(10, "A", sprite(unity.ref(21300000, "a.png"))),
        unity.thing(20, "B", sprite(square), m_LocalPosition=(1.5, 1.5, 0)),
    ]
    assert show(unity, 2, *things) == [".w", "w."]
    assert "The image is absent" in unity.notes("lost")
    unity.image("a.png", ["rg"], alignment=6)
    assert show(unity, 2, *things) == [".w", "rg"]


def test_an_additive_material(unity):
    floats = {"m_Floats": [{"_SrcBlend": 5}, {"_DstBlend": 1}]}
    unity.asset("Glow.mat", unity.doc("Material", 2100000, m_SavedProperties=floats))
    red, green = (unity.image(f"{c}.png", [c], alignment=6) for c in "rg")
    glow = sprite(green, m_SortingOrder=1, m_Materials=[unity.ref(2100000, "Glow.mat")])
    assert show(unity, 1, unity.thing(10, "A", sprite(red)), unity.thing(20, "B", glow)) == ["y"]


@pytest.mark.parametrize("form", ["folder", "version 2", "tag"])
def test_atlases_pack_the_images_that_a_scene_brings(unity, form):
    tag = {"spritePackingTag": "Hero"} if form == "tag" else {}
    images = [unity.image(f"Art/{c}.png", [c], alignment=6, **tag) for c in "rgb"]
    unity.file("Art", None)
    if form == "folder":
        data = {"packables": [unity.ref(102900000, "Art")]}
        unity.asset("A.spriteatlas", unity.doc("SpriteAtlas", 1, m_EditorData=data))
    elif form == "version 2":
        data = {"packables": images}
        unity.asset("A.spriteatlasv2", unity.doc("SpriteAtlasAsset", 1, m_ImporterData=data))
    things = (
        unity.thing(10 + 10 * n, "A", sprite(images[n]), m_LocalPosition=(n, 0, 0)) for n in (0, 1)
    )
    assert show(unity, 2, *things) == ["..", "rg"]
    assert "assets/Art/b.png" not in unity.result.paths
    with unity.play():
        assert fl.load("Art/r.png").region.texture is fl.load("Art/g.png").region.texture


def test_an_atlas_has_the_settings_in_its_meta_file(unity):
    images = [unity.image(f"{n}.png", ["r"], textureSettings={"filterMode": n}) for n in (0, 1)]
    data = {"packables": images}
    atlas = unity.asset("A.spriteatlasv2", unity.doc("SpriteAtlasAsset", 1, m_ImporterData=data))
    with open(f"{atlas}.meta", "a") as meta:
        meta.write(
            "SpriteAtlasImporter:\n  textureSettings:\n    filterMode: 0\n  platformSettings:\n"
            "  - buildTarget: DefaultTexturePlatform\n    maxTextureSize: 512\n"
        )
    unity.run()
    assert unity.json("A.atlas")["max_size"] == 512
    with unity.play():
        (page,) = {fl.load(f"{n}.png").region.texture for n in (0, 1)}
        assert page.filter == "nearest"


@pytest.mark.parametrize(("mode", "made"), [(0, []), (2, ["Atlases/Hero"]), (4, ["A"])])
def test_the_sprite_packers_mode_says_what_is_packed(unity, mode, made):
    data = {"packables": [unity.image("r.png", ["r"], spritePackingTag="Hero")]}
    unity.asset("A.spriteatlas", unity.doc("SpriteAtlas", 1, m_EditorData=data))
    unity.settings("EditorSettings", m_SpritePackerMode=mode)
    atlases = [path for path in unity.run().paths if path.endswith(".atlas")]
    assert atlases == [f"assets/{name}.atlas" for name in made]
    assert unity.notes("lost").count("packs nothing") == 2 - len(made)


def tilemap(unity, cells, layout=0, own=(), **lists):
    rows = [{"first": (x, y, 0), "second": cell} for (x, y), cell in cells.items()]
    arrays = {f"m_Tile{k}Array": [{"m_Data": each} for each in v] for k, v in lists.items()}
    parts = (
        ("Tilemap", {"m_Tiles": rows, **arrays, **dict(own)}),
        ("TilemapRenderer", {}),
        ("TilemapCollider2D", {}),
    )
    grid = "Grid", {"m_CellSize": (2, 2, 0), "m_CellLayout": layout}
    return unity.thing(10, "Grid", grid) + unity.thing(20, "Map", *parts, father=11)


def test_a_tilemap_keeps_flips_turns_tints_names_and_colliders(unity):
    matrices = [{}, {"e00": -1}, {"e00": 0, "e01": -1, "e10": 1, "e11": 0}]
    unity.asset("Wall.asset", unity.doc("MonoBehaviour", 11400000))
    cells = {
        (0, 1): {"m_AllTileFlags": 2 << 30},
        (1, 1): {"m_TileMatrixIndex": 1},
        (0, 0): {"m_TileMatrixIndex": 2},
        (1, 0): {"m_TileColorIndex": 1},
    }
    lists = {
        "Asset": [unity.ref(11400000, "Wall.asset")],
        "Sprite": [unity.image("a.png", ["rg", "bw"])],
        "Matrix": matrices,
        "Color": [dict.fromkeys("rgba", 1), {"r": 1, "g": 0, "b": 0, "a": 1}],
    }
    assert show(unity, 4, tilemap(unity, cells, **lists)) == ["rggr", "bwwb", "gwr.", "rb.r"]
    with unity.play():
        assert fl.GameObject.find("Map").get_component(fl.Tilemap).get_tile((0, 1)) == "Wall"
        assert fl.Physics.raycast((1, 0), (0, 1)).point.y == pytest.approx(2, abs=0.05)
        assert not fl.Physics.raycast((3, 0), (0, 1))


def test_an_animated_tile_plays_at_the_maps_rate(unity):
    frames = [unity.image(f"{c}.png", [c * 2] * 2) for c in "rg"]
    animation = {"m_AnimatedSprites": frames, "m_AnimationSpeed": 2}
    own = {
        "m_AnimatedTiles": [{"first": (0, 0, 0), "second": animation}],
        "m_AnimationFrameRate": 2,
    }
    assert show(unity, 1, tilemap(unity, {(0, 0): {}}, own=own, Sprite=frames)) == ["r"]
    with unity.play() as game:
        game.step(frames=3, delta_time=0.1)
        assert unity.picture(1, game) == ["g"]


def test_an_isometric_map_is_left_out_by_name(unity):
    sprites = [unity.image("a.png", ["r"])]
    assert show(unity, 1, tilemap(unity, {(0, 0): {}}, layout=2, Sprite=sprites)) == ["."]
    assert "its grid is isometric" in unity.notes("lost")


def test_an_animator_plays_its_first_state_on_the_child_that_it_animates(unity):
    for name, letters in (("Idle", "b"), ("Run", "rg")):
        keys = [
            {"time": n / 4, "value": unity.image(f"{c}.png", [c], alignment=6)}
            for n, c in enumerate(letters)
        ]
        curve = {"curve": keys, "attribute": "m_Sprite", "path": "Body", "classID": 212}
        fields = {"m_SampleRate": 4, "m_AnimationClipSettings": {"m_LoopTime": 1}}
        moves = [{"path": "Hat"}]
        clip = unity.doc(
            "AnimationClip", 7400000, m_PPtrCurves=[curve], m_ScaleCurves=moves, **fields
        )
        unity.asset(f"{name}.anim", clip)
    unity.asset(
        "Hero.controller",
        unity.doc("AnimatorState", 1, m_Motion=unity.ref(7400000, "Idle.anim")),
        unity.doc("AnimatorState", 2, m_Motion=unity.ref(7400000, "Run.anim")),
        unity.doc("AnimatorStateMachine", 3, m_DefaultState=unity.ref(2)),
        unity.doc(
            "AnimatorController", 9100000, m_AnimatorLayers=[{"m_StateMachine": unity.ref(3)}]
        ),
    )
    hero = unity.thing(
        10, "Hero", ("Animator", {"m_Controller": unity.ref(9100000, "Hero.controller")})
    )
    assert show(unity, 1, hero, unity.thing(20, "Body", sprite(unity.ref(0)), father=11)) == ["r"]
    assert "scale of Hat" in unity.notes("lost")
    with unity.play() as game:
        for expected in "gr":
            game.step(frames=1, delta_time=0.26)
            assert unity.picture(1, game) == [expected]
        fl.GameObject.find("Body").get_component(fl.Animator).play("Idle")
        assert unity.picture(1, game) == ["b"]
