"""The panels, one folder each.

A folder's `__init__.py` has `register(registry)`, which adds its panel and actions. It runs at
every start, so it imports the widgets only inside the panel's `build`.
"""

# Panels of one area are tabbed in this order, and the first is in front.
BUILT_IN = (
    "footlight_editor.panels.hierarchy",
    "footlight_editor.panels.scene",
    "footlight_editor.panels.game",
    "footlight_editor.panels.code",
    "footlight_editor.panels.sprite_editor",
    "footlight_editor.panels.settings",
    "footlight_editor.panels.inspector",
    "footlight_editor.panels.project",
    "footlight_editor.panels.console",
    "footlight_editor.panels.profiler",
    "footlight_editor.panels.frame_debugger",
    "footlight_editor.panels.ui_analyzer",
    "footlight_editor.panels.runtime",
    "footlight_editor.panels.tiles",
    "footlight_editor.panels.history",
    "footlight_editor.panels.manual",
    "footlight_editor.panels.plugins",
)
