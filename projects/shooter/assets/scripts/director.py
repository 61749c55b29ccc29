import random

from scripts.events import EnemyShot, PlayerHit, RoundBegan

import footlight as fl


class Director(fl.Singleton):
    """Keeps the score and the lives, and knows whether the game is on."""

    starting_lives: int = fl.field(3, min=1, max=5)
    explosions: fl.GameObjectPool | None = fl.field(None, header="Pools")
    enemy_shots: fl.GameObjectPool | None = None
    boom: fl.AudioClip | None = fl.field(None, header="Sound")

    def awake(self) -> None:
        self.score = self.lives = 0
        self.best = fl.PlayerPrefs.get_int("best")
        self.machine = (
            fl.StateMachine("Round")
            .add_state("playing")
            .add_state("paused", enter=self.freeze, exit=self.thaw)
            .add_state("over", enter=self.keep_best)
            .add_transition("playing", "pause", "paused")
            .add_transition("paused", "pause", "playing")
            .add_transition("playing", "out of lives", "over")
            .add_transition(fl.StateMachine.ANY, "restart", "playing", action=self.begin)
        )
        fl.Events.subscribe(EnemyShot, self.add_points)
        fl.Events.subscribe(PlayerHit, self.lose_life)

    def start(self) -> None:
        self.machine.start("playing")
        self.begin()

    def update(self) -> None:
        if fl.Input.get_button_down("Cancel"):
            self.toggle_pause()

    @property
    def playing(self) -> bool:
        return self.machine.state == "playing"

    # The menus' buttons and slider call these three.

    def toggle_pause(self) -> None:
        self.machine.fire("pause")

    def restart(self) -> None:
        self.machine.fire("restart")

    def set_volume(self, volume: float) -> None:
        fl.Audio.bus("Master").volume = volume

    def begin(self) -> None:
        self.score, self.lives = 0, self.starting_lives
        self.enemy_shots.release_all()
        fl.Events.publish(RoundBegan())

    def freeze(self) -> None:
        fl.Time.time_scale = 0

    def thaw(self) -> None:
        fl.Time.time_scale = 1

    def keep_best(self) -> None:
        self.best = max(self.best, self.score)
        fl.PlayerPrefs.set_int("best", self.best)

    def add_points(self, event: EnemyShot) -> None:
        self.score += event.points

    def lose_life(self, event: PlayerHit) -> None:
        self.lives -= 1
        if self.lives == 0:
            self.machine.fire("out of lives")

    def explode(self, position: fl.Vec2, color: fl.Color, size: float = 1.0) -> None:
        blast = self.explosions.get(position)
        blast.transform.local_scale = (size, size)
        for particles in blast.get_components_in_children(fl.ParticleSystem):
            particles.other_color = color
        fl.Audio.play(self.boom, 0.6, pitch=random.uniform(0.9, 1.2) / size, position=position)
