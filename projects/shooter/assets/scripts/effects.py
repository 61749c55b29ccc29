import random

from scripts.events import PlayerHit

import footlight as fl


class Explosion(fl.Behaviour):
    """Its sprites grow and fade."""

    seconds: float = fl.field(0.45, min=0.05)

    def awake(self) -> None:
        self.renderers = self.get_components_in_children(fl.SpriteRenderer)

    def play(self, color: fl.Color, size: float) -> None:
        self.start_coroutine(self.swell(color, size))

    def swell(self, color: fl.Color, size: float) -> fl.Routine:
        progress = 0.0
        while progress < 1:
            self.transform.local_scale = fl.Vec2.one * size * (0.4 + 1.2 * progress**0.5)
            for renderer in self.renderers:
                renderer.color = color.with_alpha(1 - progress)
            yield
            progress += fl.Time.delta_time / self.seconds
        fl.release_to_pool(self)


class Spark(fl.Behaviour):
    """Flies off in any direction, slowing and fading."""

    seconds: float = fl.field(0.6, min=0.05)

    def awake(self) -> None:
        self.renderer = self.get_component(fl.SpriteRenderer)
        self.fly(fl.Color.white, 0)

    def fly(self, color: fl.Color, top_speed: float) -> None:
        self.color, self.life = color.lerp(fl.Color.white, random.random()), 1.0
        self.speed = top_speed * random.uniform(0.3, 1)
        self.transform.rotation = random.uniform(0, 360)

    def update(self) -> None:
        self.life -= fl.Time.delta_time / self.seconds
        self.transform.translate((self.speed * self.life * fl.Time.delta_time, 0))
        self.renderer.color = self.color.with_alpha(self.life)
        if self.life <= 0:
            fl.release_to_pool(self)


class Shake(fl.Behaviour):
    """Jolts the camera when the player is hit."""

    strength: float = fl.field(0.25, min=0)

    def awake(self) -> None:
        self.home = self.transform.position
        fl.Events.subscribe(PlayerHit, self.jolt)

    def jolt(self, event: PlayerHit) -> None:
        self.start_coroutine(self.tremble())

    def tremble(self) -> fl.Routine:
        left = self.strength
        while left > 0:
            self.transform.position = self.home + fl.Vec2.from_angle(random.uniform(0, 360)) * left
            yield
            left -= 0.6 * fl.Time.delta_time
        self.transform.position = self.home


class Starfield(fl.Behaviour):
    """Stars that stream past, the nearer ones faster."""

    star: fl.Prefab | None = None
    count: int = fl.field(70, min=0)
    speed: float = fl.field(3.0, min=0, tooltip="Of the nearest stars, in units per second")

    def start(self) -> None:
        self.stars = []
        for _ in range(self.count):
            nearness = random.uniform(0.15, 1) ** 2
            place = (random.uniform(-11, 11), random.uniform(-5.5, 5.5))
            star = fl.instantiate(self.star, place, parent=self.transform).transform
            star.local_scale = (0.05 + 0.04 * nearness, 0.05 + 0.22 * nearness)
            self.stars.append((star, nearness))

    def update(self) -> None:
        step = self.speed * fl.Time.delta_time
        for star, nearness in self.stars:
            star.local_y = (star.local_y - nearness * step + 5.5) % 11 - 5.5
