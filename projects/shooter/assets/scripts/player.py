from scripts.director import Director
from scripts.events import PlayerHit, RoundBegan

import footlight as fl


class Player(fl.Singleton):
    """Arrows or WASD move the ship. Space or the mouse button fires."""

    speed: float = fl.field(8.0, min=0, tooltip="Units per second")
    gun: fl.Cooldown = fl.field(fl.Cooldown(0.14), header="Weapon")
    bolts: fl.GameObjectPool | None = None
    muzzles: list[fl.Transform] = fl.field(default_factory=list)
    zap: fl.AudioClip | None = None
    shield: fl.Cooldown = fl.field(fl.Cooldown(2.0), header="Damage", tooltip="Safety after a hit")
    body: fl.GameObject | None = None

    def awake(self) -> None:
        self.home = self.transform.position
        self.velocity = fl.Vec2.zero
        fl.Events.subscribe(RoundBegan, self.return_home)

    def return_home(self, event: RoundBegan) -> None:
        self.transform.position = self.home
        self.body.set_active(True)

    def update(self) -> None:
        if Director.instance.playing:
            self.move()
            wants_to_fire = fl.Input.get_button("Fire") and not fl.ui.EventSystem.current.took_click
            if wants_to_fire and self.gun.try_use():
                fl.Audio.play(self.zap, 0.25)
                for muzzle in self.muzzles:
                    self.bolts.get(muzzle.position).get_component("Shot").launch(fl.Vec2.up)

    def move(self) -> None:
        wanted = fl.Vec2(fl.Input.get_axis("Horizontal"), fl.Input.get_axis("Vertical"))
        wanted = wanted.clamp_magnitude(1) * self.speed
        self.velocity = self.velocity.lerp(wanted, 14 * fl.Time.delta_time)
        x, y = self.transform.position + self.velocity * fl.Time.delta_time
        edge = fl.Camera.main.bounds.extents - (0.6, 0.7)
        self.transform.x = fl.Mathf.clamp(x, -edge.x, edge.x)
        self.transform.y = fl.Mathf.clamp(y, -edge.y, edge.y)
        self.body.transform.rotation = -1.2 * self.velocity.x

    def take_hit(self) -> bool:
        """Returns whether it hurt."""
        if not (Director.instance.playing and self.shield.try_use()):
            return False
        Director.instance.explode(self.transform.position, fl.Color(0.2, 0.6, 1), 1.6)
        fl.Camera.main.shake(0.25, 0.4)
        fl.Events.publish(PlayerHit())
        self.start_coroutine(self.blink())
        return True

    def blink(self) -> fl.Routine:
        while not self.shield.ready and Director.instance.lives:
            self.body.set_active(not self.body.active_self)
            yield fl.WaitForSeconds(0.08)
        self.body.set_active(Director.instance.lives > 0)
