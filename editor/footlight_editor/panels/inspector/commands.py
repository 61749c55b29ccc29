"""The actions that add, remove, reorder, reset, copy and paste components.

Those that take `objects` act on the selection without them. Those that take `components` then act
on the last component of each selected object.
"""

import json
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import Any

from PySide6.QtGui import QGuiApplication

from footlight import fields
from footlight.errors import FootlightError
from footlight.files import parse_json
from footlight.scenes import Record, class_of, component_record
from footlight.scenes.records import default_data
from footlight.world import Component, GameObject, Transform
from footlight_editor.model.context import Context
from footlight_editor.model.editing import operations as ops
from footlight_editor.model.editing.edits import Edit
from footlight_editor.model.registry import Action, Registry
from footlight_editor.model.scripting.previews import VALIDATE, Previews
from footlight_editor.panels.project.creating import ask_script_name, class_name_of, write_script

Objects = Iterable[GameObject] | None
Components = Iterable[Component] | None


def register(registry: Registry) -> None:
    def on_components(name: str, title: str, run: Callable[..., Any], **options: Any) -> Action:
        def run_on(
            context: Context, *more: Any, components: Components = None, **named: Any
        ) -> Any:
            if components is None:
                components = (each.get_components()[-1] for each in _objects(context, None))
            living = [each for each in components if each]
            return run(context, living, *more, **named) if living else None

        return Action(f"component.{name}", title, run_on, listed=False, **options)

    registry.add(
        Action("component.add", "Add Component", add, choices=_addable),
        Action("component.add_script", "Add Script", _add_script, listed=False),
        Action("component.new_script", "New Script…", _new_script, listed=False),
        Action("component.paste", "Paste Component as New", _paste, listed=False),
        on_components("remove", "Remove Component", _remove),
        on_components("reset", "Reset", _reset),
        on_components("move", "Move Component", _move),
        on_components("copy", "Copy Component", _copy),
        on_components("paste_values", "Paste Component Values", _paste_values),
    )


def short_name(type_name: str) -> str:
    return type_name.removeprefix("fl.").rpartition(".")[2]


def can_take(owner: GameObject, cls: type[Component]) -> bool:
    return cls.allow_multiple or not any(each._fl_counts_as(cls) for each in owner._components)


def copied_component() -> Record | None:
    """The component on the clipboard, if that is what it holds."""
    text = QGuiApplication.clipboard().text()
    try:
        record = parse_json(text, "") if text.startswith('{"$type"') else None
    except FootlightError:
        return None
    return record if record and type(record["$type"]) is str else None


def add(context: Context, name: str, objects: Objects = None) -> list[Component]:
    """Add a component to each object that can take it, and call its `reset` and `on_validate`."""
    owners = _objects(context, objects)
    cls = context.document.scripts.components().get(name)
    able = [owner for owner in owners if cls is None or can_take(owner, cls)]
    with context.document.edit(f"Add {short_name(name)}") as edit:
        counts = [(owner, len(owner._components)) for owner in able or owners]
        added = [edit.add_component(owner, name) for owner, _ in counts]
        with_required = [each for owner, count in counts for each in owner._components[count:]]
        _call_reset(context, with_required)
    return added


def _objects(context: Context, objects: Objects) -> list[GameObject]:
    return context.document.selection.objects if objects is None else list(filter(None, objects))


def _addable(context: Context) -> list[tuple[str, str]]:
    active = context.document.selection.active
    known = context.document.scripts.components().items()
    return sorted(
        (short_name(name), name) for name, cls in known if active and can_take(active, cls)
    )


def _call_reset(context: Context, components: list[Component]) -> None:
    previews = context.service(Previews)
    if not context.document.playing:
        previews.run(components, "reset", "Reset")
    previews.run(components, VALIDATE, "Validate")


def _add_script(context: Context, path: str, objects: Objects = None) -> list[Component]:
    """Add the Behaviour that a file defines."""
    library = context.document.scripts
    if failure := library.errors.get(path):
        reason = f"The script cannot be added until it loads. {failure.text}"
        raise FootlightError(reason, failure.path or path, failure.line)
    names = [name for name, cls in library.components().items() if library.path_of(cls) == path]
    if not names:
        loaded = any(library.shown(file) == path for file in library.files.values())
        reason = "It has no fl.Behaviour class to add." if loaded else "The script is not loaded."
        raise FootlightError(reason, path)
    stem = PurePosixPath(path).stem.replace("_", "").casefold()
    name = names[0] if len(names) == 1 else next((n for n in names if n.casefold() == stem), None)
    name = name or context.ask.choose("which_script", f"Add which class of {path}?", names)
    return add(context, name, objects) if name else []


def _new_script(context: Context, name: str | None = None, objects: Objects = None) -> str | None:
    """Make a script, attach it and open it. Returns its path."""
    document, owners = context.document, _objects(context, objects)
    name = name or ask_script_name(context)
    if not name:
        return None
    title = class_name_of(name)
    if document.scripts.find(title) is not None:
        raise FootlightError(f"The project has a class {title} already. Choose another name.")
    with document.edit(f"Add {title}") as edit:
        path = write_script(context, name)
        for owner in filter(None, owners):
            # By its record, since the class is not loaded while scripts are off.
            edit.insert_component(owner, {"$type": title})
    context.open_source(path)
    return path


def _remove(context: Context, components: list[Component]) -> None:
    with context.document.edit(f"Remove {short_name(components[0].type_name)}") as edit:
        for component in components:
            edit.remove_component(component)


def _move(context: Context, components: list[Component], by: int = -1) -> None:
    with context.document.edit(f"Move {short_name(components[0].type_name)}") as edit:
        for component in components:
            if not isinstance(component, Transform):
                edit.move_component(component, ops.place_of(component) + by)


def _reset(context: Context, components: list[Component]) -> None:
    with context.document.edit(f"Reset {short_name(components[0].type_name)}") as edit:
        for component in components:
            _assign(edit, component, {})
        _call_reset(context, components)


def _assign(edit: Edit, component: Component, record: Record) -> None:
    """Give each field the record's value, or else its default."""
    cls = class_of(component)
    if cls is None:
        return
    defaults = default_data(edit.world, cls)
    for field in fields.schema(cls):
        key = field.key_in(record)
        if key is not None or field.name in defaults:
            edit.set_data(component, field.name, record[key] if key else defaults[field.name])
    if record and not isinstance(component, Transform):
        edit.set_data(component, "enabled", record.get("enabled") is not False)


def _copy(context: Context, components: list[Component]) -> None:
    record = {key: data for key, data in component_record(components[0]).items() if key != "$id"}
    QGuiApplication.clipboard().setText(json.dumps(record, ensure_ascii=False))


def _paste_values(context: Context, components: list[Component]) -> None:
    record = copied_component() or {}
    alike = [each for each in components if each.type_name == record.get("$type")]
    with context.document.edit("Paste Component Values") as edit:
        for component in alike:
            _assign(edit, component, record)
        context.service(Previews).run(alike, VALIDATE, "Validate")


def _paste(context: Context, objects: Objects = None) -> None:
    record = copied_component()
    if record is None or record["$type"] == Transform.type_name:
        return
    record.pop("$id", None)
    cls, pasted = context.document.scripts.components().get(record["$type"]), []
    with context.document.edit(f"Paste {short_name(record['$type'])}") as edit:
        for owner in _objects(context, objects):
            if cls is None:
                edit.insert_component(owner, record)
            elif can_take(owner, cls):
                pasted.append(edit.add_component(owner, cls))
                _assign(edit, pasted[-1], record)
        context.service(Previews).run(pasted, VALIDATE, "Validate")
