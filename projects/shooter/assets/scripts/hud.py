from scripts.director import Director

import footlight as fl


class Hud(fl.Behaviour):
    """Shows the score, the lives, and the menu that fits the state of the game."""

    score: fl.ui.Text | None = None
    best: fl.ui.Text | None = None
    health: fl.ui.Image | None = None
    pause_menu: fl.GameObject | None = None
    game_over: fl.GameObject | None = None

    def awake(self) -> None:
        self.state = None

    def late_update(self) -> None:
        director = Director.instance
        self.score.text, self.best.text = f"{director.score:,}", f"Best {director.best:,}"
        full = director.lives / director.starting_lives
        step = fl.Time.unscaled_delta_time
        self.health.fill_amount = fl.Mathf.move_towards(self.health.fill_amount, full, step)
        if self.state != director.machine.state:
            self.state = director.machine.state
            for menu, state in ((self.pause_menu, "paused"), (self.game_over, "over")):
                menu.set_active(self.state == state)
                if self.state == state:
                    self.start_coroutine(self.focus(menu))

    def focus(self, menu: fl.GameObject) -> fl.Routine:
        # A moment later, so that a player who is still firing does not press it.
        yield fl.WaitForSecondsRealtime(0.6 if menu is self.game_over else 0)
        if menu.active_self:
            first = menu.get_component_in_children(fl.ui.Button)
            fl.ui.EventSystem.current.set_selected_game_object(first.game_object)
