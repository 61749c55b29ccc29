"""The Scene view, under its bar of tools and options."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFormLayout, QFrame, QWidget

from footlight_editor.model.context import Context
from footlight_editor.model.objects import effects
from footlight_editor.model.registry import Action
from footlight_editor.panels.scene import options
from footlight_editor.panels.scene.physics_gizmos import ALL_COLLIDERS
from footlight_editor.panels.scene.tool import Toolbox
from footlight_editor.panels.scene.view import SceneView
from footlight_editor.widgets import theme
from footlight_editor.widgets.fields.numbers import NumberBox
from footlight_editor.widgets.menus import ActionButton
from footlight_editor.widgets.parts import PanelBar, across, below, column, label, tool_button


class ScenePanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.view = SceneView(context)
        self._tools: list[Action] = []
        self._tool_buttons: dict[str, ActionButton] = {}
        tools = QWidget()
        self._tool_row = across(tools, spacing=2)
        self.steps_button = tool_button("menu-down", "The steps to snap to", self._show_steps)
        frame_button = ActionButton(context, "scene.frame")
        bar = PanelBar(
            *(tools, _divider()),
            ActionButton(context, options.CENTRE, "Centre"),
            ActionButton(context, options.LOCAL, "Local"),
            *(_divider(), ActionButton(context, options.SNAP), self.steps_button, None),
            frame_button,
            ActionButton(context, effects.PREVIEW),
            ActionButton(context, options.GRID),
            ActionButton(context, options.GIZMOS, "Gizmos"),
            ActionButton(context, ALL_COLLIDERS),
        )
        column(self, bar, self.view, stretch=self.view)
        self.setFocusProxy(self.view)
        document = context.document
        for signal in (document.selection.changed, document.changed, context.action_ran):
            signal.connect(self._show_tools)
        context.registry.listeners.append(self._show_tools)
        context.kernels.became_ready.connect(frame_button.refresh)
        self._show_tools()

    def _show_tools(self, *_: object) -> None:
        """Follow the registry, where plugins come and go, and each tool's `when`."""
        context, buttons = self._context, self._tool_buttons
        wanted = [each for each in context.service(Toolbox).actions if each.is_enabled(context)]
        if wanted == self._tools:
            return
        self._tools = wanted
        while buttons:
            button = buttons.popitem()[1]
            button.hide()
            button.deleteLater()
        for action_id in (each.id for each in wanted):
            buttons[action_id] = ActionButton(context, action_id)
            self._tool_row.addWidget(buttons[action_id])

    def _show_steps(self) -> None:
        steps = _Steps(self._context, self)
        steps.move(below(self.steps_button))
        steps.show()


class _Steps(QFrame):
    """A pop-up with the three steps of snapping."""

    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        form = QFormLayout(self)
        steps = (options.MOVE_STEP, options.TURN_STEP, options.SCALE_STEP)
        self._boxes = [_StepBox(context, step) for step in steps]
        for step, box in zip(steps, self._boxes, strict=True):
            form.addRow(step.title, box)
        form.addRow(label("Ctrl turns snapping on or off for one drag.", dim=True))

    def hideEvent(self, event: QHideEvent) -> None:
        for box in self._boxes:
            box.finish()


class _StepBox(NumberBox):
    def __init__(self, context: Context, step: options.Step) -> None:
        super().__init__(low=1e-6, high=1e6)
        self._context, self._option = context, step
        self.setObjectName(step.name)
        self.show_number(step.of(context))
        self.changed.connect(self._keep)
        self.refused.connect(context.say)

    def _keep(self, change: Callable[[float], float], _: object) -> None:
        context, step = self._context, self._option
        with context.reporting():
            context.preferences.set(step.name, change(step.of(context)))
        self.show_number(step.of(context))


def _divider() -> QFrame:
    line = QFrame()
    line.setFixedSize(9, 16)
    line.setStyleSheet(f"margin: 0 4px; background: {theme.HOVER};")
    return line
