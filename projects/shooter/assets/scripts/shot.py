from scripts.director import Director
from scripts.player import Player

import footlight as fl


class Shot(fl.Behaviour):
    """Flies the way it points, until it hits something or leaves the screen."""

    speed: float = fl.field(16.0, min=0, tooltip="Units per second")
    hostile: bool = fl.field(False, tooltip="Hits the player, not the enemies")

    def update(self) -> None:
        self.transform.translate((0, self.speed * fl.Time.delta_time))
        position = self.transform.position
        if abs(position.y) > 5.6 or abs(position.x) > 14 or self.try_hit(position):
            fl.release_to_pool(self)

    def try_hit(self, position: fl.Vec2) -> bool:
        if self.hostile:
            return Player.instance.try_hit(position, 0.1)
        for enemy in Director.instance.targets:
            if position.distance(enemy.transform.position) < enemy.radius + 0.15:
                enemy.take_hit()
                return True
        return False
