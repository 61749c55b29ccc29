import math
import random

from scripts.director import Director
from scripts.events import EnemyShot
from scripts.player import Player

import footlight as fl


class Enemy(fl.Behaviour, requires=fl.SpriteRenderer):
    """Comes down the screen, and is worth points."""

    health: int = fl.field(2, min=1)
    points: int = fl.field(100, min=0)
    radius: float = fl.field(0.4, min=0)
    blast: fl.Color = fl.Color(1, 0.45, 0.3)
    speed: float = fl.field(3.0, min=0, header="Movement", tooltip="Units per second")
    sway: float = fl.field(0.0, min=0, tooltip="How far it weaves to each side")
    spin: float = fl.field(0.0, tooltip="Degrees per second")
    fire_every: float = fl.field(0.0, min=0, header="Weapon", tooltip="Seconds; 0 is unarmed")

    def awake(self) -> None:
        self.renderer = self.get_component(fl.SpriteRenderer)

    def on_enable(self) -> None:
        self.damage, self.age, self.lane = 0, 0.0, self.transform.x
        self.renderer.color = fl.Color.white
        self.targets = Director.instance.targets
        self.targets.append(self)
        if self.fire_every:
            self.start_coroutine(self.keep_firing())

    def on_disable(self) -> None:
        self.targets.remove(self)

    def update(self) -> None:
        transform, dt = self.transform, fl.Time.delta_time
        self.age += dt
        transform.x = self.lane + self.sway * math.sin(2 * self.age)
        transform.y -= self.speed * dt
        transform.rotation += self.spin * dt
        if transform.y < -6:
            fl.release_to_pool(self)
        elif Player.instance.try_hit(transform.position, self.radius):
            self.blow_up()

    def take_hit(self) -> None:
        self.damage += 1
        if self.damage < self.health:
            self.start_coroutine(self.flash())
        else:
            fl.Events.publish(EnemyShot(self.points))
            self.blow_up()

    def blow_up(self) -> None:
        Director.instance.explode(self.transform.position, self.blast, 2.2 * self.radius)
        fl.release_to_pool(self)

    def flash(self) -> fl.Routine:
        self.renderer.color = (1, 0.5, 0.4)
        yield fl.WaitForSeconds(0.06)
        self.renderer.color = fl.Color.white

    def keep_firing(self) -> fl.Routine:
        while True:
            yield fl.WaitForSeconds(self.fire_every * random.uniform(0.7, 1.3))
            shot = Director.instance.enemy_shots.get(self.transform.position)
            shot.transform.up = Player.instance.transform.position - self.transform.position
