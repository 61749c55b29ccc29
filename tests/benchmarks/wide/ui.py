"""The game's UI."""

import footlight as fl
from wide import inputs
from wide.trial import case

settle = fl.ui.force_update_canvases


def _frame(game):
    game.step()
    game.render(320, 180)


@case(5)
def canvases(trial, size):
    """A health bar over each of many enemies."""
    game = trial.game()
    inputs.camera(500)
    with trial.step("make"):
        bars = []
        for n in range(size):
            owner = fl.GameObject(position=(n % 30 * 10, n // 30 * 10))
            canvas = owner.add_component(fl.ui.Canvas, render_mode="world_space")
            bars.append(fl.ui.create("image", canvas, size=(8, 2)))
        _frame(game)

    def after(change):
        change()
        _frame(game)

    def move_all():
        for each in bars:
            each.transform.parent.x += 1

    def shrink_one():
        bars[0].rect_transform.size_delta -= (1, 0)

    trial.repeat("an idle frame", lambda: _frame(game))
    trial.repeat("a frame in which one changes", lambda: after(shrink_one))
    trial.repeat("a frame in which all move", lambda: after(move_all))
    trial.repeat("a frame in which a bullet is made", lambda: after(fl.GameObject))
    assert len(fl.ui.analyze(canvas).batches) == 1


@case(20)
def markers(trial, size):
    """Icons on one canvas that follow points of the screen, as on a map."""
    game, canvas = trial.game(), fl.ui.create("canvas")
    area = fl.ui.create("image", canvas, size=(1200, 700)).rect_transform
    icons = [fl.ui.create("image", area, size=(8, 8)).rect_transform for _ in range(size)]
    game.step()
    for turn in range(3):
        with trial.step("aim each"):
            for n, icon in enumerate(icons):
                point = n % 100 * 10 + turn, n // 100 * 10
                icon.anchored_position = area.screen_point_to_local_point(point)
            game.step()
        with trial.step("resize and measure each"):
            for icon in icons:
                icon.size_delta = 10 + turn, 10
                low, _, high, _ = icon.get_world_corners()
            game.step()
    assert (low + high) / 2 == point


@case(20)
def layouts(trial, size):
    game, canvas = trial.game(), fl.ui.create("canvas")
    column = fl.ui.create("image", canvas, size=(300, 100)).game_object
    column.add_component(fl.ui.VerticalLayoutGroup, child_control_height=True)
    column.add_component(fl.ui.ContentSizeFitter, vertical_fit="preferred_size")
    with trial.step("make rows of an icon and a label"):
        for n in range(size):
            row = fl.ui.create("image", column).game_object
            row.add_component(fl.ui.HorizontalLayoutGroup, child_control_width=True)
            fl.ui.create("image", row, size=(20, 20))
            label = fl.ui.create("text", row, text=f"Row {n}", size=(100, 20))
    with trial.step("first layout"):
        settle()
    assert column.rect_transform.rect.height == 20 * size
    for n in range(3):
        with trial.step("change one label"):
            label.text = f"Changed {n}"
            settle()
        with trial.step("add one row"):
            fl.instantiate(row, parent=column)
            settle()
        with trial.step("scroll"):
            column.rect_transform.anchored_position += (0, 5)
            settle()
    assert column.rect_transform.rect.height == 20 * (size + 3)
    with trial.step("destroy the rows"):
        for each in column.children:
            fl.destroy(each)
        game.step()


@case(3)
def nested_layouts(trial, size):
    trial.game()
    parent = fl.ui.create("canvas").game_object
    with trial.step("nest and lay out"):
        for _ in range(size):
            parent = fl.ui.create("image", parent, size=(500, 500)).game_object
            parent.add_component(fl.ui.VerticalLayoutGroup, child_control_width=True)
        settle()
    assert parent.rect_transform.rect.width == 500


@case(20)
def controls(trial, size):
    game, canvas = trial.game(), fl.ui.create("canvas")
    grid = fl.ui.create("image", canvas, size=(1200, 700)).game_object
    grid.add_component(fl.ui.GridLayoutGroup, cell_size=(20, 10))
    group = grid.add_component(fl.ui.ToggleGroup)
    with trial.step("make a grid of toggles in one group"):
        toggles = [fl.ui.create("toggle", grid, group=group, is_on=False) for _ in range(size)]
        game.step()
    toggles[0].select()
    for n in range(1, 4):
        with trial.step("switch one on"):
            toggles[n].is_on = True
            game.step()
        with trial.step("move the pointer"):
            game.input.move_mouse(50 * n, 705)
            game.step()
        with trial.step("press an arrow"):
            game.input.press("right")
            game.step()
        game.input.release("right")
        game.step()
    assert [each.is_on for each in toggles[1:4]] == [False, False, True]
    assert fl.ui.EventSystem.current.current_selected_game_object is toggles[3].game_object


@case(20)
def dropdown(trial, size):
    game, options = trial.game(), [f"Option {n}" for n in range(size)]
    box = fl.ui.create("dropdown", fl.ui.create("canvas"), options=options)
    game.step()
    count = game.world.object_count
    with trial.step("open"):
        box.show()
        game.step()
    assert game.world.object_count > count
    with trial.step("close"):
        box.hide()
        game.step()


@case(400)
def long_text(trial, size):
    game, canvas, text = trial.game(), fl.ui.create("canvas"), inputs.prose(size)
    label = fl.ui.create("text", canvas, size=(600, 400), text="a")
    _frame(game)
    for n in range(2):
        with trial.step("show a paragraph"):
            label.text = f"{n}{text}"
            _frame(game)
    assert label.preferred_height > size / 10
    lines = text.replace("fox ", "fox\n")
    for n in range(3):
        with trial.step("add a line to a log"):
            label.text = lines + "\nMore" * n
            _frame(game)
    field = fl.ui.create("input_field", canvas, text=lines, line_type="multi_line")
    field.activate_input_field()
    _frame(game)
    for _ in range(3):
        with trial.step("type into a field"):
            game.input.press("end")
            game.input.release("end")
            game.step()
            game.input.type_text("x")
            _frame(game)
    assert field.text.endswith("xxx") and len(field.text) == size + 3


@case(10, memory=True)
def typewriter(trial, size):
    """A text that appears letter by letter. Each frame shapes its last paragraph again."""
    game, label = trial.game(), fl.ui.create("text", fl.ui.create("canvas"), size=(600, 400))
    text = inputs.prose(size).replace("fox ", "fox\n")
    with trial.step("reveal"):
        for n in range(size + 1):
            label.text = text[:n]
            game.step()
    assert label.preferred_width > 20


@case(30)
def labels(trial, size):
    game = trial.game(inputs.project(trial, inputs.menu(size)))
    texts, canvas = fl.find_objects_of_type(fl.ui.Text), fl.find_object_of_type(fl.ui.Canvas)
    _frame(game)
    for turn in range(2):
        with trial.step("change every label"):
            for n, each in enumerate(texts):
                each.text = str(size * (turn + 1) + n)
            _frame(game)
        with trial.step("hide and show the canvas's object"):
            for active in (False, True):
                canvas.game_object.set_active(active)
                _frame(game)
        with trial.step("save an unrelated asset", flat=True):
            game.world.assets.write("assets/notes.txt", str(turn))
            game.step()
    assert len(trial.repeat("analyze", lambda: fl.ui.analyze(canvas).elements)) == size
