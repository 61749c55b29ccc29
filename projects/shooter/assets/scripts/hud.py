from scripts.director import Director

import footlight as fl


class Hud(fl.Behaviour):
    """Shows the score, the best score, the lives and the end of the game."""

    digits: list[fl.Sprite] = fl.field(default_factory=list, tooltip="0 to 9")
    score: fl.Transform | None = None
    best: fl.Transform | None = None
    lives: fl.Transform | None = None
    game_over: fl.GameObject | None = None

    def awake(self) -> None:
        self.shown = None

    def late_update(self) -> None:
        director, view = Director.instance, fl.Camera.main.bounds
        now = (director.score, director.best, director.lives, view.size.x)
        if now == self.shown:
            return
        self.shown = now
        self.show_number(self.score, director.score)
        self.show_number(self.best, director.best)
        for number, icon in enumerate(self.lives):
            icon.game_object.set_active(number < director.lives)
        self.game_over.set_active(not director.playing)
        self.score.local_x = self.best.local_x = 0.55 - view.size.x / 2
        self.lives.local_x = view.size.x / 2 - 0.6

    def show_number(self, row: fl.Transform, number: int) -> None:
        text = str(number).zfill(row.child_count)[-row.child_count :]
        for cell, digit in zip(row, text, strict=True):
            cell.get_component(fl.SpriteRenderer).sprite = self.digits[int(digit)]
