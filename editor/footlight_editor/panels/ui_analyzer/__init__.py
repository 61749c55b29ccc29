"""The UI Analyzer: why each of a canvas's draw calls is made, and what would save it."""

from PySide6.QtWidgets import QWidget

from footlight.errors import counted
from footlight.ui import Canvas
from footlight_editor.model.context import Context
from footlight_editor.model.registry import Action, Panel, Registry

SAFE_FIXES = "ui.apply_safe_fixes"


def register(registry: Registry) -> None:
    registry.add(
        Panel("ui_analyzer", "UI Analyzer", _build, icon="layers-triple", open_at_start=False),
        Action(
            SAFE_FIXES,
            "Apply the UI Analyzer's Safe Fixes",
            _apply_safe_fixes,
            icon="auto-fix",
            when=lambda context: context.kernels.ready and Canvas in context.document.world.tables,
        ),
    )


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.ui_analyzer.panel import AnalyzerPanel

    return AnalyzerPanel(context)


def _apply_safe_fixes(context: Context) -> int:
    from footlight_editor.model.objects.ui_fixes import apply_safe_fixes

    applied = apply_safe_fixes(context)
    saving = sum(advice.saving for advice in applied)
    done = f"{counted(len(applied), 'fix', 'fixes')} saved {counted(saving, 'batch', 'batches')}."
    context.say(done if applied else "There is no safe fix to apply.")
    return saving
