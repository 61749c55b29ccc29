import footlight as fl


class Hero(fl.Behaviour, requires=(fl.CharacterController, fl.Animator)):
    """Arrows run and Space jumps, higher while it is held. Down drops through a plank."""

    speed: float = fl.field(7.0, min=0, tooltip="Units per second")
    acceleration: float = fl.field(60.0, min=0)
    jump_speed: float = fl.field(16.5, min=0, header="Jump")
    gravity: float = fl.field(40.0, min=0)
    early: fl.Cooldown = fl.field(fl.Cooldown(0.12), tooltip="A jump can be pressed before landing")
    late: fl.Cooldown = fl.field(fl.Cooldown(0.1), tooltip="A jump can be pressed after a ledge")
    dust: fl.ParticleSystem | None = fl.field(None, header="Effects")
    jump_sound: fl.AudioClip | None = None
    hurt_sound: fl.AudioClip | None = None

    def awake(self) -> None:
        self.mover = self.get_component(fl.CharacterController)
        self.animator = self.get_component(fl.Animator)
        self.renderer = self.get_component(fl.SpriteRenderer)
        self.velocity, self.checkpoint = fl.Vec2.zero, self.transform.position

    def update(self) -> None:
        # Presses are read here, since a frame may hold no fixed step.
        if fl.Input.get_button_down("Jump"):
            self.early.start()
        if self.velocity.x:
            self.renderer.flip_x = self.velocity.x < 0
        running = abs(self.velocity.x) > 0.5
        self.animator.play("jump" if not self.mover.is_grounded else "run" if running else "idle")

    def fixed_update(self) -> None:
        dt, (x, y), grounded = fl.Time.delta_time, self.velocity, self.mover.is_grounded
        wanted = fl.Input.get_axis("Horizontal") * self.speed
        x = fl.Mathf.move_towards(x, wanted, self.acceleration * dt)
        cut_short = y > 0 and not fl.Input.get_button("Jump")
        y = max(y - self.gravity * (2.5 if cut_short else 1) * dt, -22)
        if grounded:
            self.late.start()
            if fl.Input.get_axis("Vertical") < -0.7:
                self.mover.drop_through()
        if not self.early.ready and not self.late.ready:
            self.early.cancel()
            self.late.cancel()
            y = self.jump_speed
            fl.Audio.play(self.jump_sound, 0.3)
        self.velocity = self.mover.move_and_slide((x, y))
        if self.mover.is_grounded and not grounded and y < -8:
            self.dust.emit(8)
        if self.transform.y < -1:
            self.hurt()

    def bounce(self) -> None:
        self.velocity = fl.Vec2(self.velocity.x, self.jump_speed)

    def hurt(self) -> None:
        fl.Audio.play(self.hurt_sound, 0.4)
        fl.Camera.main.shake(0.2, 0.3)
        self.transform.position, self.velocity = self.checkpoint, fl.Vec2.zero
        self.renderer.color = (1, 0.3, 0.3, 0.2)
        fl.tween(self.renderer, "color", fl.Color.white, 0.8)
