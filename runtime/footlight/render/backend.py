"""Choosing between the two rasterisers, for the pictures that people watch."""

from __future__ import annotations

import os
import sys
import threading
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from footlight.assets.settings import RendererChoice
from footlight.render.gl import BeyondDriver
from footlight.render.renderer import Renderer
from footlight.render.software.rasteriser import Pixels
from footlight.render.view import View
from footlight.world import World

if TYPE_CHECKING:
    from footlight.render.gl.probe import Driver
    from footlight.render.gl.rasteriser import GlRasteriser

CHOICES: tuple[str, ...] = get_args(RendererChoice)
AUTO, OPENGL, SOFTWARE = CHOICES
VARIABLE = "FOOTLIGHT_RENDERER"
_NOT_INSTALLED = "moderngl is not installed"


class Gpu:
    """The process's one OpenGL rasteriser. Once there is a `problem`, it is not tried again."""

    def __init__(self) -> None:
        self.problem = ""
        self.reported = False
        self._asked = False
        self._driver: Driver | None = None
        self._search: threading.Thread | None = None
        self._rasteriser: GlRasteriser | None = None

    def rasteriser(self, forced: bool) -> GlRasteriser | None:
        """Unless `forced`, this never waits, and gives only a hardware driver's."""
        asked_before, self._asked = self._asked, True
        if self.problem or not (forced or asked_before):  # The first picture pays for nothing.
            return None
        if self._search is None:
            if not (forced or may_have_hardware()):
                return None
            self._search = threading.Thread(target=self._find, name="footlight-opengl")
            self._search.start()
        if forced:
            self._search.join()
        driver = self._driver
        if driver is None or not (forced or driver.is_hardware):
            return None
        if self._rasteriser is None:
            from footlight.render.gl.rasteriser import GlRasteriser

            self._rasteriser = GlRasteriser(driver)
        return self._rasteriser

    def _find(self) -> None:
        if find_spec("moderngl") is None:
            self.problem = _NOT_INSTALLED
            return
        from footlight.render.gl.probe import find_driver

        driver = find_driver()
        if driver.settings is None:
            self.problem = driver.name
            return
        if driver.is_hardware:  # Compile here, so that the change of rasteriser is no stall.
            from footlight.render.gl.instances import pack

            kernel: Any = pack
            kernel.load()
        self._driver = driver


@cache
def may_have_hardware() -> bool:
    """Linux shows each GPU as a device file. With none, asking drivers would only slow the game."""
    devices = ("dri/*", "nvidia*", "dxg", "mali*")
    return sys.platform != "linux" or any(any(Path("/dev").glob(each)) for each in devices)


@cache
def gpu() -> Gpu:
    """The one `Gpu`."""
    return Gpu()


class Backend:
    """One world's service that draws as its `Renderer` does, but with OpenGL if that is chosen.

    `choice`, if it is set, goes before the environment variable and the project's setting. `name`
    says what drew the last picture.
    """

    def __init__(self, world: World) -> None:
        self.choice: str | None = None
        self.name = "Software"
        self._world = world
        self._renderer = world.service(Renderer)
        self._said: set[str] = set()

    def draw(self, target: Pixels, view: View | None = None) -> None:
        """As `Renderer.draw`."""
        self._renderer.prepare(target.shape[1], target.shape[0], view)
        self.rasterise(target)

    def rasterise(self, target: Pixels) -> None:
        """As `Renderer.rasterise`."""
        self.name = "Software"
        self._renderer.rasterise(target, self._try_opengl)

    @cached_property
    def _from_environment(self) -> str:
        return os.environ.get(VARIABLE, "").strip().lower()

    def _chosen(self) -> str:
        choice = self.choice or self._from_environment
        if choice and choice not in CHOICES:
            self._warn(f"{VARIABLE} is {choice!r}, which is none of {', '.join(CHOICES)}.")
        return choice if choice in CHOICES else self._world.project.settings.renderer

    def _try_opengl(self, target: Pixels) -> int | None:
        choice, device = self._chosen(), gpu()
        if choice == SOFTWARE:
            return None
        problem = ""
        try:
            if rasteriser := device.rasteriser(forced=choice == OPENGL):
                rasteriser.draw(self._renderer.draw_lists, target, self._renderer.background)
                self.name = "OpenGL"
                return rasteriser.pages.bytes
        except BeyondDriver as error:
            problem = str(error)
        except Exception as error:  # Drivers fail in many ways, and moderngl raises the base class.
            device.problem = str(error) or type(error).__name__
        if problem := problem or device.problem:
            text = f"Drawing in software, because OpenGL cannot be used: {problem}."
            if choice == OPENGL:
                self._warn(text)
            elif not device.reported and problem != _NOT_INSTALLED:
                device.reported = True
                self._world.log.info(text)
        return None

    def _warn(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._world.log.warning(text)
