"""Spawns the birds, flies the hawk, and shows the frame time."""

import math

import numpy as np
import sky
from boid import Boid, Flight

import footlight as fl

SIZES = {"1": 1_000, "2": 10_000, "3": 100_000}


class Flock(fl.Behaviour, execution_order=-1):
    count: int = fl.field(100_000, min=1, max=1_000_000)
    compiled: bool = fl.field(True, tooltip="Untick it to run the same script interpreted")
    bird: fl.Prefab | None = None
    hawk: fl.GameObject | None = None
    readout: fl.ui.Text | None = None

    def start(self) -> None:
        self.random = np.random.default_rng(1)
        self.birds = fl.query(fl.Transform, Flight)
        self.frames, self.since = 0, fl.Time.realtime_since_startup

    def update(self) -> None:
        self.compiled ^= fl.Input.get_key_down("space")
        fl.Compiler.enabled = self.compiled
        for key, size in SIZES.items():
            if fl.Input.get_key_down(key):
                self.count = size
        self.fly_hawk()
        self.resize()
        for transforms, flights in self.birds:
            sky.survey(transforms.local_position, flights.velocity)
        self.show_frame_time()

    def fly_hawk(self) -> None:
        if fl.Input.get_mouse_button(0):
            place = fl.Camera.main.screen_to_world_point(fl.Input.mouse_position)
        else:
            place = 7 * math.sin(fl.Time.time * 0.43), 3.6 * math.sin(fl.Time.time * 0.71)
        self.hawk.transform.position = sky.hawk = fl.Vec2(*place)

    def resize(self) -> None:
        present = self.birds.count()
        # The first birds run interpreted while the compiler works, so the rest wait for it.
        ready = fl.Time.frame_count > 2 and fl.Compiler.status(Boid) != "compiling"
        wanted = self.count if ready else min(self.count, max(present, 1_000))
        if wanted < present:
            fl.destroy(self.birds.crowd()[wanted:])
        elif added := wanted - present:
            places = self.random.uniform(-0.5, 0.5, (added, 2)) * (sky.WIDTH, sky.HEIGHT)
            crowd = fl.instantiate_many(self.bird, added, position=places)
            speeds = self.random.uniform(1.4, 2.2, added)
            crowd.set(Flight, velocity=self.random.normal(size=(added, 2)), speed=speeds)

    def show_frame_time(self) -> None:
        self.frames += 1
        elapsed = fl.Time.realtime_since_startup - self.since
        if elapsed > 0.25:
            how, milliseconds = fl.Compiler.status(Boid), 1000 * elapsed / self.frames
            self.readout.text = (
                f"{self.birds.count():,} birds, {how}: {milliseconds:,.1f} ms a frame"
            )
            self.frames, self.since = 0, self.since + elapsed
