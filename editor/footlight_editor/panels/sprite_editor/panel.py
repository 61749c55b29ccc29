"""The Sprite Editor's widget."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from footlight_editor.model.context import Context
from footlight_editor.panels.sprite_editor.canvas import SheetCanvas
from footlight_editor.panels.sprite_editor.forms import SliceForm, SpriteForm
from footlight_editor.panels.sprite_editor.sheet import EditedSheet
from footlight_editor.widgets import theme
from footlight_editor.widgets.parts import ElidedLabel, PanelBar, across, column, hint, tool_button


class SpriteEditorPanel(QWidget):
    """The picture, and beside it the form of the current sprite or of slicing."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.sheet = sheet = EditedSheet(context, self)
        self.canvas = SheetCanvas(sheet)
        self.sprite_form = SpriteForm(sheet)
        self.slice_form = SliceForm(sheet)
        self._hint = hint("Click a sprite to edit it, or drag on a free part to make one.")
        self._forms = QStackedWidget()
        for page in (self._hint, self.sprite_form, self.slice_form):
            self._forms.addWidget(page)
        self._side = QScrollArea()
        self._side.setWidgetResizable(True)
        self._side.setFixedWidth(250)
        self._side.setWidget(self._forms)
        self.slice_button = tool_button(
            "grid", "Cut the image into sprites", self._refresh, text="Slice", checkable=True
        )
        self.clear_button = tool_button(
            "grid-off", "Remove all the slices", lambda: sheet.slice([], None), text="Clear"
        )
        self._title = ElidedLabel(colour=theme.DIM)
        self._title.setContentsMargins(8, 0, 0, 0)
        fit = tool_button("fit-to-screen-outline", "Show the whole image (F)", self.canvas.fit)
        bar = PanelBar(self.slice_button, self.clear_button, self._title, fit, stretch=self._title)
        body = QWidget()
        across(body, self.canvas, self._side, stretch=self.canvas)
        column(self, bar, body, stretch=body)
        self.setFocusProxy(self.canvas)
        self.slice_form.proposed.connect(self.canvas.propose)
        self.slice_form.finished.connect(self.slice_button.click)
        sheet.changed.connect(self._refresh)
        sheet.follow_selection()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        sheet = self.sheet
        self._side.setVisible(sheet.ready)
        self.slice_button.setEnabled(sheet.ready)
        self.clear_button.setEnabled(bool(sheet.slices))
        title = ""
        if sheet.texture and sheet.ready:
            count = f", {len(sheet.slices):,} sprites" if len(sheet.slices) > 1 else ""
            title = "{}, {} x {} px{}".format(sheet.texture.path, *sheet.size, count)
        self._title.setText(title)
        if self.slice_button.isChecked():
            self._forms.setCurrentWidget(self.slice_form)
            self.slice_form.propose()
        else:
            self._forms.setCurrentWidget(self.sprite_form if sheet.current else self._hint)
            self.canvas.propose(None)
