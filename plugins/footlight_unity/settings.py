"""Unity's project settings: tags, layers, sorting layers, physics, time and the first scene."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec

from footlight.sdk import PROJECT_FILE, FootlightError, PhysicsSettings, Project
from footlight_unity.fields import Fields, signed
from footlight_unity.modifications import unpack_numbers
from footlight_unity.notes import Note
from footlight_unity.source import SourceAsset

if TYPE_CHECKING:
    from footlight_unity.assets import Assets

LAYER_COUNT = 32

_BUILT_IN_LAYERS = {0: "Default", 1: "TransparentFX", 2: "Ignore Raycast", 4: "Water", 5: "UI"}
_PHYSICS_NUMBERS = {
    "velocity_iterations": ("m_VelocityIterations",),
    "position_iterations": ("m_PositionIterations",),
    "bounce_threshold": ("m_BounceThreshold", "m_VelocityThreshold"),
    "contact_offset": ("m_DefaultContactOffset",),
    "max_translation_speed": ("m_MaxTranslationSpeed",),
    "time_to_sleep": ("m_TimeToSleep",),
    "linear_sleep_tolerance": ("m_LinearSleepTolerance",),
    "angular_sleep_tolerance": ("m_AngularSleepTolerance",),
    "queries_hit_triggers": ("m_QueriesHitTriggers", "m_RaycastsHitTriggers"),
    "queries_start_in_colliders": ("m_QueriesStartInColliders", "m_RaycastsStartInColliders"),
    "callbacks_on_disable": ("m_CallbacksOnDisable",),
    "auto_sync_transforms": ("m_AutoSyncTransforms",),
}
_CUSTOM_AXIS = 3
_CARRIED = ("TagManager", "Physics2DSettings", "TimeManager", "EditorBuildSettings")


class UnitySettings:
    """Gathers the tags and layers that are used, for where the settings are not in the source."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self.tags: dict[str, None] = {}
        self.layers: set[int] = set()
        #: Each sorting layer's name by its id, and its place by its name.
        self._guessed: dict[int, str] = {}
        self._places: dict[str, int] = {"Default": 0}

    def sorting_layer(self, layer_id: int, place: int) -> str:
        """A sorting layer's name. `place` is where the renderer last saw it, from Default."""
        if layer_id in self._sorting_layers:
            return self._sorting_layers[layer_id]
        if layer_id == 0 or self._sorting_layers:  # Unity takes a deleted layer for Default.
            return "Default"
        name = self._guessed.setdefault(layer_id, f"Layer {layer_id}")
        self._places.setdefault(name, place)
        return name

    def scenes_in_build(self) -> list[SourceAsset]:
        """The scenes of the build, the first one first."""
        rows = [
            row
            for row in self._read("EditorBuildSettings").items("m_Scenes")
            if row.flag("enabled")
        ]
        by_path = {asset.path: asset for asset in self._assets.source.assets}
        return [by_path[row.text("path")] for row in rows if row.text("path") in by_path]

    def sprite_packer_mode(self) -> int | None:
        """None where the source does not say."""
        editor, name = self._read("EditorSettings"), "m_SpritePackerMode"
        return editor.integer(name) if editor.has(name) else None

    def apply(self, project: Project, is_new: bool) -> None:
        """Add the names that the files use. A project that was there keeps its other settings."""
        settings = project.settings
        listed = [row.text("value") for row in self._tag_manager.items("tags")]
        settings.tags = list(filter(None, dict.fromkeys([*settings.tags, *listed, *self.tags])))
        self._add_layers(settings.layers)
        self._add_sorting_layers(settings.sorting_layers)
        physics, time = self._physics(), self._time(type(settings.time))
        if is_new:
            if changed := _changed(physics):
                project.set_table("physics", changed)
            settings.time = time
            if self._sorts_by_y():
                settings.sort_by_y = list(settings.sorting_layers)
        else:
            ours = {"physics": project.table("physics", PhysicsSettings), "time": settings.time}
            for name, theirs in (("physics", physics), ("time", time)):
                for key, value in _changed(theirs).items():
                    if getattr(ours[name], key) != value:
                        self._kept(f"[{name}] {key} stays as it is. Unity's is {value}.")
        if self._assets.source.source == self._assets.source.root:
            self._note_the_rest()

    @cached_property
    def _tag_manager(self) -> Fields:
        return self._read("TagManager")

    @cached_property
    def _sorting_layers(self) -> dict[int, str]:
        rows = self._tag_manager.items("m_SortingLayers")
        return {signed(row.integer("uniqueID")): row.text("name") or "Unnamed" for row in rows}

    def _read(self, name: str) -> Fields:
        asset = self._assets.source.settings(name)
        try:
            return self._assets.fields_of(asset, None if asset.present and asset.documents else {})
        except FootlightError as error:
            self._assets.refuse(asset, error)
            return self._assets.fields_of(asset, {})

    def _add_layers(self, names: list[str]) -> None:
        theirs = [row.text("value") for row in self._tag_manager.items("layers")]
        wanted = {number: name for number, name in enumerate(theirs[:LAYER_COUNT]) if name}
        for number in self.layers:
            wanted.setdefault(number, _BUILT_IN_LAYERS.get(number, f"Layer {number}"))
        for number, name in sorted(wanted.items()):
            names += [""] * (number + 1 - len(names))
            if not names[number]:
                names[number] = f"{name} {number}" if name in names else name
            elif names[number] != name and name in theirs:
                self._kept(f"Layer {number} is still {names[number]}. In Unity it is {name}.")

    def _add_sorting_layers(self, names: list[str]) -> None:
        order = list(self._sorting_layers.values()) or sorted(
            self._places, key=self._places.__getitem__
        )
        for place, name in enumerate(order):
            if name not in names:
                later = (names.index(each) for each in order[place:] if each in names)
                names.insert(next(later, len(names)), name)
        if self._guessed:
            text = "It is not in the source, so the sorting layers are named by their ids."
            self._assets.note("assumed", text, self._tag_manager.scope.asset)

    def _physics(self) -> PhysicsSettings:
        fields, usual = self._read("Physics2DSettings"), PhysicsSettings()
        values: dict[str, Any] = {"gravity": fields.vector("m_Gravity", usual.gravity)}
        for key, names in _PHYSICS_NUMBERS.items():
            for name in filter(fields.has, names):
                values[key] = type(getattr(usual, key))(fields.number(name))
        if material := fields.asset("m_DefaultMaterial"):
            surface = self._assets.fields_of(material)
            values["friction"] = surface.number("friction", usual.friction)
            values["bounciness"] = min(surface.number("bounciness"), 1)
        masks = list(map(int, unpack_numbers(fields.text("m_LayerCollisionMatrix")) or ()))
        values["ignored_layers"] = [
            (one, other)
            for one, mask in enumerate(masks[:LAYER_COUNT])
            for other in range(one, LAYER_COUNT)
            if not mask >> other & 1
        ]
        return self._fitting(fields, values, PhysicsSettings)

    def _time(self, kind: type) -> Any:
        fields, step = self._read("TimeManager"), "Fixed Timestep"
        values = {"time_scale": fields.number("m_TimeScale", 1)}
        if fields.has(f"{step}.m_Count"):  # Unity 6 saves it as a count of ticks.
            ticks = fields.number(f"{step}.m_Count") * fields.number(f"{step}.m_Rate.m_Denominator")
            rate = fields.number(f"{step}.m_Rate.m_Numerator") or 1
            values["fixed_delta_time"] = round(ticks / rate, 7)
        else:
            values["fixed_delta_time"] = fields.number(step, 0.02)
        if abs((longest := fields.number("Maximum Allowed Timestep", 1 / 3)) - 1 / 3) > 1e-6:
            values["maximum_delta_time"] = longest
        return self._fitting(fields, values, kind)

    def _fitting(self, fields: Fields, values: dict[str, Any], kind: type) -> Any:
        """Settings of those values that are within Footlight's ranges."""
        for key in list(values):
            try:
                msgspec.convert({key: values[key]}, kind)
            except msgspec.ValidationError:
                fields.lost(f"{key} is {values.pop(key)}, which is outside Footlight's range.")
        self._assets.notes += fields.file_notes()
        return msgspec.convert(values, kind)

    def _sorts_by_y(self) -> bool:
        graphics = self._read("GraphicsSettings")
        is_custom = graphics.integer("m_TransparencySortMode") == _CUSTOM_AXIS
        return is_custom and graphics.vector("m_TransparencySortAxis")[1] > 0

    def _note_the_rest(self) -> None:
        files = (self._assets.source.root / "ProjectSettings").glob("*.asset")
        if names := sorted(file.stem for file in files if file.stem not in _CARRIED):
            text = f"These settings are not carried over: {', '.join(names)}."
            self._assets.notes.append(Note("lost", text, "ProjectSettings"))

    def _kept(self, text: str) -> None:
        self._assets.notes.append(Note("kept", text, PROJECT_FILE))


def _changed(settings: Any) -> dict[str, Any]:
    usual, values = type(settings)(), msgspec.structs.asdict(settings)
    return {key: value for key, value in values.items() if value != getattr(usual, key)}
