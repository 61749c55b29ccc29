import footlight as fl


class Shot(fl.Behaviour, requires=fl.Rigidbody):
    """Flies until it hits something or its time is up. Its layer decides what it can hit."""

    speed: float = fl.field(16.0, min=0, tooltip="Units per second")
    seconds: float = fl.field(0.7, min=0)

    def launch(self, direction: fl.Vec2) -> None:
        self.get_component(fl.Rigidbody).velocity = direction.normalized * self.speed
        fl.release_to_pool(self, self.seconds)

    def on_trigger_enter(self, other: fl.Collider) -> None:
        target = other.get_component("Enemy") or other.get_component("Player")
        on_screen = other.transform.y < 5.4
        if target and on_screen and self.is_active_and_enabled and target.take_hit():
            fl.release_to_pool(self)
