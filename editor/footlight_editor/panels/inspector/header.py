"""The top of an object's inspector: whether it is active, its name, its tag and its layer."""

from PySide6.QtWidgets import QHBoxLayout, QWidget

from footlight import fields
from footlight.world.entities import UNTAGGED
from footlight_editor.model.context import Context
from footlight_editor.panels.inspector.prefab_bar import PrefabBar
from footlight_editor.panels.inspector.survey import Survey
from footlight_editor.panels.inspector.targets import SceneTargets
from footlight_editor.widgets.fields import FieldForm, TextBox, TickBox
from footlight_editor.widgets.parts import column, label, plain_tip


class ObjectHeader(QWidget):
    """`corner` goes at the end of the name's line."""

    def __init__(self, context: Context, corner: QWidget) -> None:
        super().__init__()
        self._context = context
        tag = fields.Field("tag", fields.TextKind(), fields.field(UNTAGGED, choices="tags"))
        layer = fields.Field("layer", fields.IntKind(), fields.field(0, choices="layers"))
        self.form = FieldForm(context, [tag, layer])
        self.active, self.name = TickBox("Active"), TextBox()
        self.count = label(dim=True)
        self.active.setToolTip(plain_tip("Active"))
        self.name.setAccessibleName("Name")
        self.active.asked.connect(self._activate)
        self.name.entered.connect(self._rename)
        top = QHBoxLayout()
        top.setContentsMargins(8, 0, 0, 3)
        top.setSpacing(4)
        for widget in (self.active, self.name, self.count, corner):
            top.addWidget(widget, int(widget is self.name))
        self.prefab = PrefabBar(context)
        lines = column(self, self.form, self.prefab)
        lines.insertLayout(0, top)
        lines.setContentsMargins(0, 6, 6, 6)

    def show_survey(self, survey: Survey) -> None:
        self.form.show_targets(SceneTargets(self._context, survey.objects, survey.properties))
        self.prefab.show_objects(survey.objects)
        self.active.show_state(survey.properties["active"])
        self.name.show_text(survey.properties["name"])
        self.count.setText(f"{len(survey.objects):,} objects" if len(survey.objects) > 1 else "")
        self.count.setVisible(len(survey.objects) > 1)

    def _activate(self, active: bool) -> None:
        self.form.write("active", lambda _: active, None)

    def _rename(self, name: str) -> None:
        if name.strip():
            self.form.write("name", lambda _: name, None)
