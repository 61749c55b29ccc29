"""The Scene view: the world as the editor sees it, and the tools that change it by mouse."""

from PySide6.QtWidgets import QWidget

import footlight.render.software.lines  # noqa: F401  Its kernel is compiled with the others.
from footlight_editor.model.context import Context
from footlight_editor.model.objects.object_actions import PANELS
from footlight_editor.model.objects.viewpoint import Viewpoint
from footlight_editor.model.registry import Action, Panel, Registry, Service, switch
from footlight_editor.panels.scene import options
from footlight_editor.panels.scene.collider_tool import ColliderTool, editable_parts
from footlight_editor.panels.scene.physics_gizmos import ALL_COLLIDERS, PhysicsKernels
from footlight_editor.panels.scene.tool import Gesture, HandTool, Pointer, Tool, add_tool
from footlight_editor.panels.scene.transform_tools import MoveTool, RotateTool, ScaleTool
from footlight_editor.panels.scene.ui_handles import UIRectTool

__all__ = ["Gesture", "Pointer", "Tool", "add_tool", "register"]


def register(registry: Registry) -> None:
    registry.add(
        Panel("scene", "Scene", _build, area="centre", icon="grid", key="Ctrl+1"),
        Action(
            "scene.frame",
            "Frame Selected",
            lambda context: context.service(Viewpoint).frame_selection(),
            menu="Edit",
            group=40,
            key="F",
            panels=PANELS,
            icon="image-filter-center-focus",
            when=lambda context: context.kernels.ready,
        ),
        switch(options.CENTRE, "Handles at the Centre", key="Z", panels=PANELS),
        switch(options.LOCAL, "Handles on Local Axes", key="X", panels=PANELS),
        switch(options.SNAP, "Snap to the Grid and to Angles", icon="magnet"),
        switch(options.GRID, "Show the Grid", default=True, icon="grid"),
        switch(options.GIZMOS, "Show Gizmos", default=True, icon="vector-circle"),
        switch(ALL_COLLIDERS, "Show All Colliders and Joints", icon="shape-outline"),
        Service(PhysicsKernels),
    )
    add_tool(registry, "hand", "Hand Tool", HandTool, icon="hand-back-left", key="Q")
    add_tool(registry, "move", "Move Tool", MoveTool, icon="cursor-move", key="W")
    add_tool(registry, "rotate", "Rotate Tool", RotateTool, icon="rotate-left", key="E")
    add_tool(registry, "scale", "Scale Tool", ScaleTool, icon="resize", key="R")
    add_tool(registry, "rect", "Rectangle Tool", UIRectTool, icon="vector-square", key="T")
    add_tool(
        registry,
        "collider",
        "Edit Colliders and Joints",
        ColliderTool,
        icon="vector-polygon",
        key="C",
        when=editable_parts,
    )


def _build(context: Context) -> QWidget:
    from footlight_editor.panels.scene.panel import ScenePanel

    return ScenePanel(context)
