"""The object's header, and adding, removing, moving, copying and resetting components."""

from PySide6.QtWidgets import QApplication, QToolButton


def test_the_header_edits_the_object(inspect):
    user = inspect()
    user.document.project.settings.layers = ["Default", "", "Water"]
    user.editor.context.settings_changed.emit()
    header, before = user.panel.objects.header, user.document.text()
    user.enter(header.name, "Hero")
    user.click(header.active)
    user.choose(header.form.rows["tag"].editor.box, "Player")
    user.choose(header.form.rows["layer"].editor.box, "Water")
    hero = user.document.find("Hero")
    assert (hero.active_self, hero.tag, hero.layer) == (False, "Player", 2)
    user.choose(header.form.rows["tag"].editor.box, "Edit Tags…")
    assert user.editor.context.panels["settings"].titles.currentItem().text() == "Tags"
    for _ in range(4):
        user.editor.run("edit.undo")
    assert user.document.text() == before and header.name.text() == "Actor"


def test_a_component_folds_and_is_disabled(inspect):
    user = inspect()
    section = user.section()
    user.click(section.header)
    assert not section.body.isVisible()
    user.click(section.header.box)
    assert user.data("enabled") is False
    user.select("camera")
    user.select("actor0")
    assert user.section() is section and not section.body.isVisible()
    user.click(section.header)
    assert user.field("speed").box.text() == "1"


def test_add_component_searches_and_leaves_out_what_cannot_be_added(inspect):
    user = inspect(count=2)
    user.click(user.panel.objects.add_button)
    user.type("sprite r")
    user.key("Return")
    assert user.sections == ["Transform", "Actor", "Sprite Renderer"] and user.steps == 1
    assert user.document.world.by_id["actor1"].get_component("SpriteRenderer")
    user.editor.run("component.search")
    titles = QApplication.activePopupWidget().titles
    assert "Camera" in titles and "Sprite Renderer" not in titles
    user.key("Escape")
    user.select("actor0", "camera")
    assert user.sections == ["Transform"] and user.panel.objects.partial.isVisible()


def test_a_new_script_is_made_attached_and_opened_and_its_fields_appear(
    inspect, project_dir, qtbot
):
    user = inspect()
    user.click(user.panel.objects.add_button)
    user.type("enemy ship")
    user.key("Return")
    assert user.sections == ["Transform", "Actor", "Enemy Ship"]
    assert user.editor.context.panels["code"].isVisible()
    script = project_dir / "assets/enemy_ship.py"
    script.write_text(
        script.read_text().replace("    def start", "    hull: int = 5\n    def start")
    )
    qtbot.waitUntil(lambda: "hull" in user.section("EnemyShip").rows)
    assert user.field("hull", "EnemyShip").box.text() == "5"


def test_a_new_script_cannot_take_the_name_of_a_class(inspect, project_dir, console):
    user = inspect(top="class Boss(fl.Behaviour): pass")
    user.editor.context.run("component.new_script", "boss")
    assert "has a class Boss already" in console(user.editor, "error")[-1]
    assert not (project_dir / "assets/boss.py").exists()


def test_a_dropped_script_is_added_or_refused_with_the_reason(inspect, project_dir, console):
    (project_dir / "assets/tools.py").write_text("SIZE = 3\n")
    (project_dir / "assets/bad.py").write_text("\nclass = 3\n")
    user = inspect()
    user.select("camera")
    assert not user.drop(user.panel.objects.add_button, assets=["assets/main.scene"])
    user.drop(user.panel.objects.add_button, assets=["assets/actor.py"])
    assert user.sections == ["Transform", "Camera", "Actor"]
    user.drop(user.section().header, assets=["assets/tools.py", "assets/bad.py"])
    tools, bad = console(user.editor, "error")[-2:]
    assert tools.startswith("assets/tools.py: It has no") and bad.startswith("assets/bad.py:2:")


def test_components_are_reordered_by_drag_and_by_menu(inspect):
    user = inspect()
    user.editor.run("component.add", name="fl.Camera")
    user.drag(user.section("Camera").header, (0, -20), (0, -70))
    assert user.sections == ["Transform", "Camera", "Actor"]
    assert user.section("Camera").body.isVisible(), "A drag is no click."
    assert "Move Up" not in user.offered(user.section("Camera").header)
    user.click(user.section("Camera").header.menu_button)
    user.pick("Move Down")
    assert user.sections == ["Transform", "Actor", "Camera"]


def test_removing_is_refused_while_another_component_needs_it(inspect, console):
    user = inspect(top="class Eye(fl.Behaviour, requires=fl.Camera): pass")
    user.editor.run("component.add", name="Eye")
    assert "Remove Component" not in user.offered(user.section("Transform").header)
    user.menu(user.section("Camera").header, "Remove Component")
    assert "Eye requires" in console(user.editor, "error")[-1]
    user.menu(user.section("Eye").header, "Remove Component")
    user.menu(user.section("Camera").header, "Remove Component")
    assert user.sections == ["Transform", "Actor"]


def test_copy_and_paste(inspect):
    user = inspect(count=2)
    user.select("actor0")
    user.put("speed", 7.0)
    user.menu(user.section().header, "Copy Component")
    user.select("actor1")
    assert "Paste Component Values" not in user.offered(user.section("Transform").header)
    user.menu(user.section().header, "Paste Component Values")
    assert user.data("speed", "actor1") == 7.0
    user.select("camera")
    user.menu(user.section("Camera").header, "Paste Component as New")
    assert user.data("speed", "camera") == 7.0


def test_reset_runs_on_adding_and_after_the_defaults_return(inspect):
    user = inspect("""
        speed: float = 1.0
        home: str = ""
        def reset(self):
            self.home = f"{self.name} at {self.speed}"
    """)
    user.put("speed", 7.0)
    user.menu(user.section().header, "Reset")
    assert (user.data("speed"), user.data("home"), user.steps) == (1.0, "Actor at 1.0", 2)
    user.select("camera")
    user.editor.run("component.add", name="Actor")
    assert (user.data("home", "camera"), user.steps) == ("Main Camera at 1.0", 3)


def test_on_validate_and_buttons_join_the_gestures_step(inspect):
    user = inspect("""
        size: float = 1.0
        def on_validate(self):
            self.size = min(self.size, 2)
            self.transform.local_scale = (self.size, self.size)
        @fl.button("Add a Child")
        def grow(self):
            fl.GameObject("Child", parent=self.transform)
    """)
    before = user.document.text()
    user.drag(user.row("size").label, (20, 0), (90, 0))
    assert user.field("size").box.text() == "2"
    assert user.field("local_scale", "Transform").boxes[0].text() == "2"
    button = user.section().body.buttons["grow"]
    user.click(button)
    assert button.text() == "Add a Child" and user.document.find("Actor/Child")
    assert user.steps == 2
    user.editor.run("edit.undo")
    user.editor.run("edit.undo")
    assert user.document.text() == before


def test_a_broken_script_shows_why_and_keeps_its_data(inspect, project_dir):
    user = inspect()
    user.put("speed", 7.0)
    assets, text = user.document.project.assets, (project_dir / "assets/actor.py").read_text()
    assets.write("assets/actor.py", text + "    def = 1\n")
    body = user.section().body
    assert user.sections[-1] == "Actor (missing)"
    assert "assets/actor.py:5: SyntaxError" in body.notice.text.text()
    assert body.kept["speed"].editor.box.text() == "7.0"
    user.click(body.notice.button)
    assert user.editor.context.panels["code"].isVisible()
    assets.write("assets/actor.py", text.replace("class", "clas"))
    assert "assets/actor.py:3: SyntaxError" in user.section().body.notice.text.text()
    assets.write("assets/actor.py", text.replace("Actor", "Player"))
    assert 'formerly="Actor"' in user.section().body.notice.text.text()
    assets.write("assets/actor.py", text)
    assert user.field("speed").box.text() == "7"


def test_scripts_that_are_off_are_named_as_the_reason(inspect):
    user = inspect(run_scripts=False)
    assert "Scripts are off" in user.section().body.notice.text.text()


def test_an_unknown_field_is_kept_until_it_is_removed(inspect):
    user = inspect('speed: float = fl.field(1.0, formerly="pace")')
    user.put("pace", 3.0)
    user.put("armour", [1, 2])
    user.put("glow", 1, "camera", "Camera")
    kept = user.section().body.kept
    assert list(kept) == ["armour"] and user.field("speed").box.text() == "3"
    user.click(kept["armour"].findChild(QToolButton))
    user.select("camera")
    user.click(user.section("Camera").body.kept["glow"].findChild(QToolButton))
    assert "armour" not in user.document.text() and "glow" not in user.document.text()
    user.editor.run("edit.undo")
    assert '"glow": 1' in user.document.text()


def test_the_lock_keeps_an_object_shown(inspect):
    user = inspect()
    user.click(user.panel.lock)
    user.select("camera")
    user.enter(user.field("speed").box, "4")
    assert user.data("speed") == 4.0
    user.click(user.panel.lock)
    assert user.sections == ["Transform", "Camera"]


def test_a_large_selection_is_read_in_slices(inspect, qtbot):
    user = inspect(count=500)
    assert user.panel.busy and "500 objects" in user.panel.hint.text()
    user.put("speed", 2.0, "actor499")
    qtbot.waitUntil(lambda: not user.panel.busy)
    assert user.field("speed").box.placeholderText() == "—"
    user.enter(user.field("speed").box, "+=1")
    assert [user.data("speed", each) for each in ("actor0", "actor499")] == [2.0, 3.0]


def test_one_odd_object_among_many_shows_as_mixed_in_just_that_number(inspect, qtbot):
    user = inspect(count=300)
    user.put("local_position", [0.0, 2.0], "actor280", "Transform")
    qtbot.waitUntil(lambda: not user.panel.busy)
    x, y = user.field("local_position", "Transform").boxes
    assert (x.text(), y.text(), y.placeholderText()) == ("0", "", "—")
    assert user.field("local_rotation", "Transform").box.text() == "0"
