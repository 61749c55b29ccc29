"""`footlight analyze` on Unity's files."""

import json
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest

from footlight_editor.cli import main

SAMPLES = Path(__file__).parents[4] / "shared/samples/unity"


def built_in(file_id):
    return {"fileID": file_id, "guid": "0000000000000000f000000000000000", "type": 0}


def row(unity, *graphics, **rect):
    """Graphics side by side, none on another."""
    canvas = unity.canvas()
    for place, (kind, fields) in enumerate(graphics):
        owner = unity.object(f"E{place}", canvas, (60 * place - 250, 0), (50, 50), **rect)
        owner.add(kind, **fields)


def kinds(report, part="advice"):
    return {advice["kind"]: advice for advice in report["canvases"][0][part]}


def test_each_texture_and_material_of_unitys_is_a_batch_even_if_its_file_is_absent(unity):
    font, asset = unity.asset("Title.ttf"), unity.asset("Body SDF.asset")
    preset = {"m_fontAsset": asset, "m_sharedMaterial": unity.asset("Body Glow.mat")}
    distinct = [
        *(("Image", {"m_Sprite": built_in(each)}) for each in (10905, 10907)),
        *(("Image", {"m_Sprite": unity.sprite(each, present=False)}) for each in "ab"),
        ("Text", {"m_Text": "a"}),
        ("Text", {"m_Text": "a", "m_FontData": {"m_Font": font}}),
        ("TMP", {"m_text": "a"}),
        ("TMP", {"m_text": "a", "m_fontAsset": asset}),
        ("TMP", {"m_text": "a", **preset}),
    ]
    row(unity, *distinct, *distinct)
    batches = unity.analyze()["canvases"][0]["batches"]
    assert [len(batch["elements"]) for batch in batches] == [2] * len(distinct)
    assert {"Body SDF Material", "Body Glow"} <= {batch["material"] for batch in batches}


def test_the_safe_fixes_are_measured_together_and_nothing_is_written(unity):
    sprites = [unity.sprite("red"), unity.sprite("blue", (0, 0, 255)), built_in(10905), {}]
    row(unity, *(("Image", {"m_Sprite": each}) for each in sprites))
    unity.save()
    before = sorted(unity.root.parent.rglob("*"))
    report = unity.analyze()
    assert sorted(unity.root.parent.rglob("*")) == before
    assert report["batch_count"] == 4 and report["screen"] == [640, 360]
    assert report["after_plan"] == {"batch_count": 1, "changed_pixels": 0}
    plan = kinds(report, "plan")
    assert list(plan) == ["atlas", "white_sprite"] and "Sprite Atlas" in plan["atlas"]["title"]
    assert "use copies of UISprite" in plan["atlas"]["detail"]
    status, out, err = unity.run("--max-batches", 3)
    assert status == 1 and out.startswith("This is a model") and "more than the 3" in err


def test_the_projects_sprite_atlas_is_followed(unity):
    sprites = unity.sprite("red"), unity.sprite("blue", (0, 0, 255), present=False)
    packed = "".join(f"    - {{fileID: 2800000, guid: {s['guid']}, type: 3}}\n" for s in sprites)
    (unity.root / "Assets/UI.spriteatlas").write_text(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!687078895 &4343727234628468602\n"
        f"SpriteAtlas:\n  m_EditorData:\n    packables:\n{packed}"
    )
    row(unity, *(("Image", {"m_Sprite": each}) for each in sprites))
    assert unity.analyze()["batch_count"] == 1


@pytest.mark.parametrize(
    ("rect", "batches"),
    [
        ({"m_LocalPosition": (0, 0, 5)}, 6),
        ({"m_LocalRotation": (0.259, 0, 0, 0.966)}, 6),
        ({"m_LocalRotation": (0, 1, 0, 0)}, 2),
    ],
    ids=["z", "tilt", "mirrored"],
)
def test_elements_out_of_the_plane_are_not_sorted(unity, rect, batches):
    row(unity, *[("Image", {"m_Sprite": unity.sprite(each)}) for each in "ab"] * 3, **rect)
    report = unity.analyze()
    assert report["batch_count"] == batches
    assert kinds(report).get("off_plane", {"saving": 0})["saving"] == batches - 2


@pytest.mark.parametrize("present", [True, False])
def test_a_mask_is_only_known_to_be_a_rectangle_if_its_image_is_there(unity, present):
    frame = unity.object("Frame", unity.canvas())
    frame.add("Image", m_Sprite=unity.sprite("frame", present=present))
    frame.add("Mask", m_ShowMaskGraphic=0)
    unity.object("Inside", frame, size=(200, 50)).add("Image")
    advice = kinds(unity.analyze())["rect_mask"]
    assert (advice["saving"], advice["safe"]) == (2, present) and "Rect Mask 2D" in advice["detail"]


def test_a_hidden_prefab_with_no_canvas_and_no_size_is_shown(unity):
    top = unity.object("Row", at=(9000, 0), size=(0, 0), active=0)
    top.add("CanvasGroup", m_Alpha=0)
    top.add("Image")
    top.add("c" * 32, m_EditorClassIdentifier="Assembly-CSharp::Game.RowView")
    unity.object("Price", top).add("TMP", m_text="")
    unity.object("Badge", top, active=0).add("Image", m_Sprite=built_in(10913))
    report = unity.analyze(name="Row.prefab")
    assert report["batch_count"] == 1 and report["overdraw"]["peak"] == 1
    for words in (
        "saved hidden",
        "empty Canvas",
        "width is saved as 0",
        "RowView",
        "Price",
        "Badge",
    ):
        assert any(words in note for note in report["notes"]), words
    report = unity.analyze("--activate", "Row/Badge", "--screen", "300x200", name="Row.prefab")
    assert (report["batch_count"], report["screen"]) == (2, [300, 200])
    status, _, err = unity.run("--activate", "Bagde", name="Row.prefab")
    assert status == 2 and "Did you mean Badge?" in err


def test_a_prefab_whose_canvas_is_below_its_top_keeps_that_canvas(unity):
    top, canvas = unity.object("Manager"), unity.canvas()
    canvas.rect.fields["m_Father"], top.rect.fields["m_Children"] = top.rect, [canvas.rect]
    unity.object("Sky", canvas, size=(0, 0), m_AnchorMin=(0, 0), m_AnchorMax=(1, 1)).add("Image")
    report = unity.analyze(name="Manager.prefab")
    assert report["canvases"][0]["name"] == "Canvas" and report["overdraw"]["mean"] == 1


def test_a_canvas_in_the_world_is_framed(unity):
    top = unity.object("Health", at=(50, 7), m_LocalScale=(0.01, 0.01, 0.01))
    top.add("Canvas", m_RenderMode=2)
    top.add("Image")
    report = unity.analyze(name="Health.prefab")
    assert report["batch_count"] == 1 and report["overdraw"]["mean"] > 0.3


def test_the_page_holds_its_pictures_and_shows_names_as_text(unity, tmp_path):
    name = '</li><script>alert("背包")</script>&amp;'
    owner = unity.object(name, unity.canvas())
    owner.add("Image")
    unity.object("Label", owner).add("Text", m_Text="Go")
    assert unity.run("--html", tmp_path / "out/report.html")[0] == 0
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert page.count('<img src="data:image/png;base64,') == page.count("<img") == 3 + 2
    assert "<script" not in page and "model of Unity's UI batcher" in page
    summaries = [f"<s>{each.partition('<')[0]}</s>" for each in page.split("<summary>")[1:]]
    assert name in [fromstring(each).text for each in summaries]
    with pytest.raises(SystemExit):
        unity.run("--html", unity.root / "Assets/Menu.unity")


@pytest.mark.parametrize("name", ["Menu.prefab", "Menu.unity"])
def test_a_binary_file_is_refused_with_the_way_out(tmp_path, capsys, name):
    (tmp_path / name).write_bytes(b"\0\0\0\0\0\0\0\0\0\0\0\x16" + b"2021.3.1f1\0\xff" * 9)
    assert main(["analyze", str(tmp_path / name)]) == 2
    assert "Force Text" in capsys.readouterr().err


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="The public Unity samples are absent.")
@pytest.mark.parametrize("name", ["prefab_settings_modal.prefab", "07_ScrollRect.unity"])
def test_the_advice_on_real_files_saves_batches_and_keeps_the_picture(capsys, qapp, name):
    assert main(["analyze", str(next(SAMPLES.rglob(name))), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert 0 < report["after_plan"]["batch_count"] < report["batch_count"]
    assert report["after_plan"]["changed_pixels"] == 0


def test_an_order_is_not_safe_just_because_it_is_off_the_screen(unity):
    panel = unity.object("Panel", unity.canvas(), at=(2000, 0))
    red, blue = unity.sprite("red"), unity.sprite("blue", (0, 0, 255))
    for name, sprite in zip("ABC", (red, blue, red), strict=True):
        unity.object(name, panel).add("Image", m_Sprite=sprite, m_RaycastTarget=0)
    advice = kinds(unity.analyze())["reorder"]
    assert not advice["safe"] and "off the screen" in advice["caution"]


@pytest.mark.parametrize(("code", "batches"), [("vh.AddVert(v);", 1), ("vh.Clear();", 0)])
def test_a_graphic_of_the_projects_own_counts_if_it_makes_vertices(unity, code, batches):
    (unity.root / "Assets/Shape.cs").write_text(code)
    inherited = {"m_Material": {"fileID": 0}, "m_Color": {"a": 1}, "m_RaycastTarget": 1}
    row(unity, (unity.asset("Shape.cs")["guid"], inherited))
    assert unity.analyze()["batch_count"] == batches


def test_advice_that_rests_on_a_shader_is_not_safe(unity):
    glow = unity.asset("Glow.mat")
    row(unity, *(("Image", {"m_Sprite": unity.sprite(n), "m_Material": glow}) for n in "ab"))
    advice = kinds(unity.analyze())["atlas"]
    assert not advice["safe"] and "shader of E0, E1" in advice["caution"]
