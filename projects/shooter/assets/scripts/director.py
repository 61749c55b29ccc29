from scripts.events import EnemyShot, PlayerHit, RoundBegan

import footlight as fl


class Director(fl.Singleton):
    """Keeps the score and the lives, and knows whether the game is on."""

    starting_lives: int = fl.field(3, min=1, max=5)
    explosions: fl.GameObjectPool | None = fl.field(None, header="Pools")
    sparks: fl.GameObjectPool | None = None
    enemy_shots: fl.GameObjectPool | None = None

    def awake(self) -> None:
        self.score = self.lives = 0
        self.best = fl.PlayerPrefs.get_int("best")
        self.targets = []
        self.machine = (
            fl.StateMachine("Round")
            .add_state("playing", enter=self.begin)
            .add_state("over", enter=self.finish, tick=self.wait_for_restart)
            .add_transition("playing", "out of lives", "over")
            .add_transition("over", "restart", "playing")
        )
        fl.Events.subscribe(EnemyShot, self.add_points)
        fl.Events.subscribe(PlayerHit, self.lose_life)

    def start(self) -> None:
        self.machine.start("playing")

    def update(self) -> None:
        self.machine.tick()

    @property
    def playing(self) -> bool:
        return self.machine.state == "playing"

    def begin(self) -> None:
        self.score, self.lives = 0, self.starting_lives
        for enemy in list(self.targets):
            fl.release_to_pool(enemy)
        self.enemy_shots.release_all()
        fl.Events.publish(RoundBegan())

    def finish(self) -> None:
        self.best = max(self.best, self.score)
        fl.PlayerPrefs.set_int("best", self.best)

    def wait_for_restart(self) -> None:
        if fl.Input.get_key_down("return") or fl.Input.get_key_down("enter"):
            self.machine.fire("restart")

    def add_points(self, event: EnemyShot) -> None:
        self.score += event.points

    def lose_life(self, event: PlayerHit) -> None:
        self.lives -= 1
        if self.lives == 0:
            self.machine.fire("out of lives")

    def explode(self, position: fl.Vec2, color: fl.Color, size: float = 1.0) -> None:
        self.explosions.get(position).get_component("Explosion").play(color, size)
        for _ in range(round(12 * size)):
            self.sparks.get(position).get_component("Spark").fly(color, 7 * size)
