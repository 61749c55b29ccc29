import math

from scripts.director import Director
from scripts.events import PlayerHit, RoundBegan

import footlight as fl


class Player(fl.Singleton):
    """Arrows or WASD move the ship. Space or the mouse button fires."""

    speed: float = fl.field(8.0, min=0, tooltip="Units per second")
    radius: float = fl.field(0.3, min=0, tooltip="How close a thing must come to hit the ship")
    gun: fl.Cooldown = fl.field(fl.Cooldown(0.14), header="Weapon")
    bolts: fl.GameObjectPool | None = None
    muzzles: list[fl.Transform] = fl.field(default_factory=list)
    shield: fl.Cooldown = fl.field(fl.Cooldown(2.0), header="Damage", tooltip="Safety after a hit")
    body: fl.GameObject | None = None
    flames: fl.Transform | None = None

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
            if fl.Input.get_button("Fire") and self.gun.try_use():
                for muzzle in self.muzzles:
                    self.bolts.get(muzzle.position)

    def move(self) -> None:
        wanted = fl.Vec2(fl.Input.get_axis("Horizontal"), fl.Input.get_axis("Vertical"))
        self.velocity = self.velocity.lerp(wanted.normalized * self.speed, 14 * fl.Time.delta_time)
        x, y = self.transform.position + self.velocity * fl.Time.delta_time
        edge = fl.Camera.main.bounds.size / 2 - (0.6, 0.7)
        self.transform.x = fl.Mathf.clamp(x, -edge.x, edge.x)
        self.transform.y = fl.Mathf.clamp(y, -edge.y, edge.y)
        self.body.transform.rotation = -1.2 * self.velocity.x
        flicker = 0.12 * math.sin(50 * fl.Time.time)
        self.flames.local_scale = (1, max(0.3, 1 + 0.06 * self.velocity.y + flicker))

    def try_hit(self, position: fl.Vec2, radius: float) -> bool:
        """Take a hit from something at this place, if it is near enough."""
        near = self.transform.position.distance(position) < self.radius + radius
        if not (near and Director.instance.playing and self.shield.try_use()):
            return False
        Director.instance.explode(self.transform.position, fl.Color(0.4, 0.8, 1), 1.6)
        fl.Events.publish(PlayerHit())
        self.start_coroutine(self.blink())
        return True

    def blink(self) -> fl.Routine:
        while not self.shield.ready and Director.instance.playing:
            self.body.set_active(not self.body.active_self)
            yield fl.WaitForSeconds(0.08)
        self.body.set_active(Director.instance.playing)
