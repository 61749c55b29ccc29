import footlight as fl


class Journey(fl.Singleton, persistent=True):
    """What lasts from one level to the next: the coins, the music and the screen's overlay."""

    counter: fl.ui.Text | None = None
    banner: fl.ui.Text | None = None
    curtain: fl.ui.Image | None = None

    def awake(self) -> None:
        self.coins, self.travelling = 0, False

    def add_coin(self) -> None:
        self.coins += 1
        self.counter.text = str(self.coins)

    def travel(self, scene: fl.SceneAsset, words: str) -> None:
        if not self.travelling:
            self.start_coroutine(self.change_level(scene, words))

    def change_level(self, scene: fl.SceneAsset, words: str) -> fl.Routine:
        self.travelling, self.banner.text = True, words
        yield fl.tween(self.curtain, "color", fl.Color.black, 0.5, delay=0.8)
        fl.SceneManager.load_scene(scene.path)
        yield
        self.travelling, self.banner.text = False, ""
        fl.tween(self.curtain, "color", fl.Color.clear, 0.5)
