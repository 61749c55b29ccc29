"""What the hero meets."""

import math

from scripts.hero import Hero
from scripts.journey import Journey

import footlight as fl


class Coin(fl.Behaviour):
    sound: fl.AudioClip | None = None
    sparkle: fl.Prefab | None = None

    def on_trigger_enter(self, other: fl.Collider) -> None:
        if other.get_component(Hero):
            Journey.instance.add_coin()
            fl.Audio.play(self.sound, 0.35)
            fl.instantiate(self.sparkle, self.transform.position)
            fl.destroy(self.game_object)


class Spikes(fl.Behaviour):
    def on_trigger_enter(self, other: fl.Collider) -> None:
        if hero := other.get_component(Hero):
            hero.hurt()


class Slime(fl.Behaviour):
    """It hurts, unless the hero lands on it."""

    sparkle: fl.Prefab | None = None

    def on_trigger_enter(self, other: fl.Collider) -> None:
        if hero := other.get_component(Hero):
            if hero.velocity.y < 0:
                hero.bounce()
                fl.instantiate(self.sparkle, self.transform.position)
                fl.destroy(self.game_object)
            else:
                hero.hurt()


class Patrol(fl.Behaviour, requires=fl.Rigidbody):
    """Goes to and fro."""

    reach: fl.Vec2 = fl.field(fl.Vec2(3, 0), tooltip="From where it starts to where it turns")
    seconds: float = fl.field(4.0, min=0.1, tooltip="There and back")

    def awake(self) -> None:
        self.body, self.home, self.age = (
            self.get_component(fl.Rigidbody),
            self.transform.position,
            0.0,
        )

    def fixed_update(self) -> None:
        self.age += fl.Time.delta_time
        along = (1 - math.cos(self.age / self.seconds * math.tau)) / 2
        self.body.move_position(self.home + self.reach * along)

    def on_draw_gizmos_selected(self) -> None:
        fl.Gizmos.draw_ray(self.transform.position, self.reach)


class Checkpoint(fl.Behaviour):
    def on_trigger_enter(self, other: fl.Collider) -> None:
        if hero := other.get_component(Hero):
            hero.checkpoint = self.transform.position
            fl.tween(self.get_component(fl.SpriteRenderer), "color", fl.Color.white, 0.3)


class Goal(fl.Behaviour):
    next_level: fl.SceneAsset | None = None
    words: str = "Well done!"
    sound: fl.AudioClip | None = None

    def on_trigger_enter(self, other: fl.Collider) -> None:
        if other.get_component(Hero) and not Journey.instance.travelling:
            fl.Audio.play(self.sound, 0.4)
            Journey.instance.travel(self.next_level, self.words)
