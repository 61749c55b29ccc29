"""The names of the methods that the engine calls on scripts. Features add theirs."""

from footlight.world import Phase

PER_FRAME = {
    "fixed_update": Phase.FIXED_UPDATE,
    "update": Phase.UPDATE,
    "late_update": Phase.LATE_UPDATE,
}

WITHOUT_ARGUMENTS = {
    *PER_FRAME,
    "awake",
    "on_enable",
    "start",
    "on_disable",
    "on_destroy",
    "on_reload",
    "on_application_quit",
    "on_transform_parent_changed",
    "on_pool_get",
    "on_pool_release",
}

CONTACT_CALLBACKS = tuple(
    f"on_{kind}_{moment}"
    for kind in ("collision", "trigger")
    for moment in ("enter", "stay", "exit")
)

#: Every callback of a running game.
CALLBACKS = {*WITHOUT_ARGUMENTS, *CONTACT_CALLBACKS, "on_joint_break", "on_controller_collider_hit"}

#: Those that may be coroutines.
MAY_YIELD = {"start", *CONTACT_CALLBACKS}

#: Those that only the editor calls.
EDITOR_CALLBACKS = {"reset", "on_validate", "on_draw_gizmos", "on_draw_gizmos_selected"}
