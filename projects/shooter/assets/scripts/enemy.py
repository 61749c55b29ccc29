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
    blast: fl.Color = fl.Color(1, 0.45, 0.3)
    blast_size: float = fl.field(1.0, min=0.1)
    speed: float = fl.field(3.0, min=0, header="Movement", tooltip="Units per second")
    sway: float = fl.field(0.0, min=0, tooltip="How far it weaves to each side")
    spin: float = fl.field(0.0, tooltip="Degrees per second")
    fire_every: float = fl.field(0.0, min=0, header="Weapon", tooltip="Seconds; 0 is unarmed")

    def awake(self) -> None:
        self.renderer = self.get_component(fl.SpriteRenderer)

    def on_enable(self) -> None:
        self.damage, self.age, self.lane = 0, 0.0, self.transform.x
        self.renderer.color = fl.Color.white
        if self.fire_every:
            self.start_coroutine(self.keep_firing())

    def update(self) -> None:
        transform, dt = self.transform, fl.Time.delta_time
        self.age += dt
        transform.x = self.lane + self.sway * math.sin(2 * self.age)
        transform.y -= self.speed * dt
        transform.rotation += self.spin * dt
        if transform.y < -6:
            fl.release_to_pool(self)

    def on_trigger_enter(self, other: fl.Collider) -> None:
        player = other.get_component(Player)
        if player and player.take_hit():
            self.blow_up()

    def take_hit(self) -> bool:
        self.damage += 1
        if self.damage < self.health:
            self.renderer.color = (1, 0.4, 0.3)
            fl.tween(self.renderer, "color", fl.Color.white, 0.15)
        else:
            fl.Events.publish(EnemyShot(self.points))
            self.blow_up()
        return True

    def blow_up(self) -> None:
        Director.instance.explode(self.transform.position, self.blast, self.blast_size)
        fl.release_to_pool(self)

    def keep_firing(self) -> fl.Routine:
        while True:
            yield fl.WaitForSeconds(self.fire_every * random.uniform(0.7, 1.3))
            shot = Director.instance.enemy_shots.get(self.transform.position)
            aim = Player.instance.transform.position - self.transform.position
            shot.get_component("Shot").launch(aim)
