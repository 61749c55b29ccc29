"""The editor's colours, and the dark style that is made of them."""

from pathlib import Path
from typing import Any

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

FRAME = "#17191d"  # Between the panels.
FIELD = "#1d2025"  # Behind what can be typed in, and behind charts.
PANEL = "#272a30"
HEADER = "#2f333a"  # Toolbars and component headers.
BUTTON = "#3b4049"
HOVER = "#474d58"
BORDER = "#3a3f48"
TEXT = "#d8dce3"
DIM = "#939ba8"
DISABLED = "#626975"
ACCENT = "#4c9aff"
SELECTION = "#2b5488"
WARNING = "#f0c24b"
ERROR = "#ff7369"
PLAYING = "#e8a33d"
AXIS_X = "#f0655a"
AXIS_Y = "#86cf4f"

LEVELS = {"info": TEXT, "warning": WARNING, "error": ERROR}

ROW_HEIGHT = 22

_HERE = Path(__file__).parent.as_posix()
_STYLE = f"""
QMainWindow, QMainWindow::separator {{ background: {FRAME}; }}
QMainWindow::separator {{ width: 4px; height: 4px; }}
QMainWindow::separator:hover {{ background: {ACCENT}; }}
QMenuBar, QStatusBar, QToolBar {{ background: {FRAME}; border: none; }}
QMenuBar::item {{ padding: 4px 9px; background: transparent; }}
QMenuBar::item:selected {{ background: {BUTTON}; border-radius: 3px; }}
QDockWidget {{ border: 1px solid {HOVER}; }}
/* Docks have title bars of our own. Fusion would read these two icons again and again at start. */
QDockWidget {{ titlebar-close-icon: none; titlebar-normal-icon: none; }}
QStatusBar::item {{ border: none; }}
QToolTip {{ background: {FIELD}; color: {TEXT}; border: 1px solid {HOVER}; padding: 4px; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{
    background: transparent; color: {DIM}; padding: 4px 12px; border-top: 2px solid transparent;
}}
QTabBar::tab:hover {{ color: {TEXT}; }}
QTabBar::tab:selected {{ background: {HEADER}; color: {TEXT}; border-top-color: {ACCENT}; }}
QTabWidget::pane {{ border: none; }}
QToolButton {{ background: transparent; border: none; border-radius: 3px; padding: 3px; }}
QToolButton:hover {{ background: {HOVER}; }}
QToolButton:checked, QToolButton:pressed {{ background: {SELECTION}; }}
QToolButton::menu-indicator {{ image: none; }}
QPushButton {{ background: {BUTTON}; border: 1px solid {BUTTON}; border-radius: 3px;
    padding: 3px 14px; }}
QPushButton:hover {{ background: {HOVER}; }}
QPushButton:default, QPushButton:pressed, QPushButton:checked {{ background: {SELECTION}; }}
QPushButton:focus {{ border-color: {ACCENT}; }}
QPushButton:disabled {{ background: {HEADER}; border-color: {HEADER}; }}
QLineEdit {{ background: {FIELD}; border: 1px solid {BORDER}; border-radius: 3px;
    padding: 1px 3px; }}
QLineEdit:focus {{ border-color: {ACCENT}; }}
QComboBox {{ background: {BUTTON}; border: 1px solid {BUTTON}; border-radius: 3px;
    padding: 2px 6px; combobox-popup: 0; }}
QComboBox:hover {{ background: {HOVER}; }}
QComboBox:focus {{ border-color: {ACCENT}; }}
QComboBox::drop-down {{ border: none; width: 18px; }}
QComboBox::down-arrow {{ image: url("{_HERE}/chevron.svg"); width: 12px; height: 12px; }}
QComboBox QListView {{ background: {HEADER}; selection-background-color: {SELECTION}; }}
QTreeView, QListView, QTableView, QScrollArea {{ border: none; }}
QTreeView, QListView, QTableView {{ background: {PANEL}; outline: none; }}
QHeaderView::section {{ background: {HEADER}; color: {DIM}; border: none;
    border-right: 1px solid {PANEL}; padding: 3px 6px; }}
QTableCornerButton::section {{ background: {HEADER}; border: none; }}
QCheckBox::indicator, QAbstractItemView::indicator {{
    width: 12px; height: 12px; background: {FIELD};
    border: 1px solid {DISABLED}; border-radius: 3px;
}}
QCheckBox::indicator:focus, QCheckBox::indicator:hover {{ border-color: {ACCENT}; }}
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{
    background: {SELECTION}; image: url("{_HERE}/tick.svg");
}}
QCheckBox::indicator:indeterminate {{ background: {DISABLED}; }}
QSplitter::handle {{ background: {FRAME}; }}
QScrollBar {{ background: {PANEL}; }}
QScrollBar:vertical {{ width: 11px; }}
QScrollBar:horizontal {{ height: 11px; }}
QScrollBar::handle {{ background: {HOVER}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 24px; }}
QScrollBar::handle:horizontal {{ min-width: 24px; }}
QScrollBar::handle:hover {{ background: {DISABLED}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QProgressBar {{ background: {BUTTON}; border: none; border-radius: 3px; }}
QProgressBar::chunk {{ background: {ACCENT}; border-radius: 3px; }}
PanelBar {{ background: {HEADER}; }}
QLabel[dim="true"] {{ color: {DIM}; }}
"""


def apply(application: QApplication) -> None:
    """Give the application the editor's look, once."""
    if application.styleSheet() == _STYLE:
        return
    application.setStyle("Fusion")
    palette = _palette()
    application.setPalette(palette)
    palette.setColor(QPalette.ColorRole.Base, QColor(HEADER))
    menus: Any = "QMenu"  # PySide takes text here, but its newer type stubs say bytes.
    application.setPalette(palette, menus)
    font = application.font()
    font.setPixelSize(12)
    application.setFont(font)
    application.setStyleSheet(_STYLE)


def code_font() -> QFont:
    """The font of code and tracebacks."""
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPixelSize(13)
    return font


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(BUTTON), QColor(PANEL))
    for roles, colour in (
        ((role.Base, role.ToolTipBase), FIELD),
        ((role.AlternateBase,), "#2b2e35"),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), TEXT),
        ((role.PlaceholderText,), DIM),
        ((role.Highlight,), SELECTION),
        ((role.HighlightedText, role.BrightText), "#ffffff"),
        ((role.Accent, role.Link), ACCENT),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(DISABLED))
    # Fusion would give disabled text an etched edge in this colour.
    palette.setColor(QPalette.ColorGroup.Disabled, role.Light, QColor(0, 0, 0, 0))
    return palette
