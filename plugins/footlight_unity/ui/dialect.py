"""Advice that can be carried out in Unity, and the advice that only Unity needs."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np

import footlight as fl
from footlight.ui.analysis import (
    LARGEST_PACKED,
    Advice,
    Dialect,
    OffPlane,
    Pack,
    Proposal,
    Remove,
    Set,
    counted,
    listed,
)

_SPRITES_NAMED = 100
_KEEP_CLICKS = "set its alpha to 0 and tick Cull Transparent Mesh on its Canvas Renderer"
#: How a material's shader may make a change show, though the model's picture stays the same.
_SHADER_RISKS = {
    "atlas": "may need its sprite to fill the texture",
    "invisible": "may draw it whatever its alpha",
    "rect_mask": "may not clip to a rectangle",
    "reorder": "may make the order show",
}


class UnityDialect(Dialect):
    """`screen_source` says where the size of the screen came from.

    `stand_ins` are the ids of the images whose real pixels are unknown.
    """

    preface = (
        "This is a model of Unity's UI batcher, and Unity was not run. It shows the file as it is "
        "saved, with no script or animation running. Confirm what matters in Unity's Profiler."
    )

    def __init__(self, screen_source: str, stand_ins: Collection[str]) -> None:
        self.screen_source = screen_source
        self._stand_ins = stand_ins

    def proposals(self, analysis: fl.ui.Analysis) -> Iterator[Proposal]:
        yield from _flattenings(analysis)
        yield from _white_sprites(analysis)

    def texture_name(self, texture: fl.Texture) -> str:
        if _is_built_in(texture):
            return f"{texture.name} (built-in)"
        return texture.name if texture.id in self._stand_ins else super().texture_name(texture)

    def reworded(self, advice: Advice) -> Advice:
        advice = self._in_unitys_terms(advice)
        if advice.safe and advice.kind in _SHADER_RISKS and (shaded := _shaded(advice)):
            risk = _SHADER_RISKS[advice.kind]
            return replace(
                advice, caution=f"The shader of {listed(shaded)} is not run, and {risk}."
            )
        return advice

    def _in_unitys_terms(self, advice: Advice) -> Advice:
        if advice.kind == "atlas":
            return _atlas(advice)
        if advice.kind == "rect_mask":
            images = (owner.get_component(fl.ui.Image) for owner in advice.objects)
            return self._doubted(_rect_mask(advice), images, "it may not be a plain rectangle")
        if advice.kind == "reorder":
            advice = replace(advice, detail=f"Drag it there in the Hierarchy. {advice.detail}")
            images = (
                i for each in advice.objects for i in each.get_components_in_children(fl.ui.Image)
            )
            return self._doubted(advice, images, "the order may show")
        if advice.kind == "invisible" and advice.safe:
            how = "Tick Cull Transparent Mesh on its Canvas Renderer. It still takes clicks."
        elif advice.kind == "invisible":
            how = f"Disable it or, if it is there to take clicks, {_KEEP_CLICKS}."
        elif advice.kind == "raycast":
            names = listed([each.name for each in advice.objects])
            how = f"Untick Raycast Target on {names}. A parent takes the same clicks."
        elif advice.kind == "overlap":
            how = "So slight an overlap forces an order of drawing. Move it clear by Pos X or Y."
        else:
            return advice
        return replace(advice, detail=how)

    def _doubted(self, advice: Advice, images: Iterable[fl.ui.Image | None], risk: str) -> Advice:
        """Advice that rests on the pixels of a stand-in is not safe."""
        sprites = (each.sprite for each in images if each and each.sprite)
        if advice.caution or not any(each.texture.id in self._stand_ins for each in sprites):
            return advice
        return replace(advice, caution=f"A stand-in shows in place of its image, so {risk}.")


def _shaded(advice: Advice) -> list[str]:
    """The names of the images that it bears on, and that have a material of their own."""
    graphics = [each.get_component(fl.ui.Graphic) for each in advice.objects]
    if advice.kind in ("rect_mask", "reorder"):
        graphics += [g for o in advice.objects for g in o.get_components_in_children(fl.ui.Graphic)]
    images = (each for each in graphics if isinstance(each, fl.ui.Image | fl.ui.RawImage))
    return list(dict.fromkeys(each.name for each in images if each.material))


def _is_built_in(texture: fl.Texture) -> bool:
    return (texture.path or "").startswith("assets/Built-in/")


def _atlas(advice: Advice) -> Advice:
    (step,) = (each for each in advice.steps if isinstance(each, Pack))
    names = list(dict.fromkeys(sprite.name for sprite in step.sprites))
    target = f"the Sprite Atlas {step.atlas.name}" if step.atlas else "a Sprite Atlas"
    detail = "" if step.atlas else "Make one with Assets > Create > 2D > Sprite Atlas. "
    detail += f"Add {listed(names, _SPRITES_NAMED)} to its Objects for Packing, "
    detail += "and turn off its Allow Rotation and Tight Packing."
    if built_in := [sprite.name for sprite in step.sprites if _is_built_in(sprite.texture)]:
        detail += f" Unity's own sprites cannot be packed, so use copies of {listed(built_in)}."
    title = f"Pack {counted(len(step.sprites), 'sprite')} into {target}"
    return replace(advice, title=title, detail=detail)


def _rect_mask(advice: Advice) -> Advice:
    detail = f"Remove the Mask, and add a Rect Mask 2D. {advice.detail}"
    if any(isinstance(step, Set) and step.value is False for step in advice.steps):
        detail += f" The hidden Image would then show, so {_KEEP_CLICKS}."
    return replace(advice, detail=detail)


def _flattenings(analysis: fl.ui.Analysis) -> Iterator[Proposal]:
    if marks := analysis.canvas.get_components_in_children(OffPlane):
        yield Proposal(
            "off_plane",
            None,
            "Put {who} in the plane of the canvas",
            "Set Pos Z, and Rotation X and Y, to 0 on it and on its parents. Unity does not sort "
            "other elements past one that is out of the plane.",
            tuple(each.game_object for each in marks),
            tuple(map(Remove, marks)),
            caution="A tilt, or a z seen through a perspective camera, may be meant.",
        )


def _white_sprites(analysis: fl.ui.Analysis) -> Iterator[Proposal]:
    """An Image with no sprite has a texture to itself, which a white sprite in the atlas spares."""
    images = analysis.canvas.get_components_in_children(fl.ui.Image)
    plain = [each for each in images if each.enabled and not (each.sprite or each.material)]
    small = [s for each in images if (s := each.sprite) and max(s.rect[2:]) <= LARGEST_PACKED]
    if not (plain and small):
        return
    page = Counter(sprite.region.texture for sprite in small).most_common(1)[0][0]
    sprites = tuple(dict.fromkeys(each for each in small if each.region.texture is page))
    white = fl.Sprite(fl.Texture.from_array(np.ones((4, 4, 4)), page.filter))
    values = {"sprite": white, "type": "simple", "preserve_aspect": False}
    yield Proposal(
        "white_sprite",
        None,
        "Give {who} a white sprite from an atlas",
        "An Image with no Source Image has a texture of its own. Put a small white sprite in one "
        "Sprite Atlas with {0}, and use that, with Image Type Simple.",
        tuple(each.game_object for each in plain),
        (
            *(Set(each, name, value) for each in plain for name, value in values.items()),
            Pack((*sprites, white), None),
        ),
        (sprites[0].name,),
    )
