from scripts.item import Item

import footlight as fl


class Pointer(fl.Singleton):
    """What follows the player's attention: the tooltip, and the icon that is being dragged."""

    tooltip: fl.ui.RectTransform | None = None
    title: fl.ui.Text | None = None
    description: fl.ui.Text | None = None
    worth: fl.ui.Text | None = None
    carried: fl.ui.Image | None = None

    def describe(self, item: Item | None, beside: fl.ui.RectTransform | None = None) -> None:
        shown = item is not None and not self.carried.enabled
        if shown:
            self.title.text, self.title.color = item.title, item.color
            self.description.text = item.description
            self.worth.text = f"Sells for {item.selling_price} gold"
            _, top_left, top_right, _ = beside.get_world_corners()
            on_the_left = top_left.x > fl.Screen.width / 2
            self.tooltip.pivot = (1, 1) if on_the_left else (0, 1)
            self.tooltip.transform.position = top_left if on_the_left else top_right
        # Disabling a Canvas keeps its meshes. set_active throws them away.
        if canvas := self.tooltip.get_component(fl.ui.Canvas):
            canvas.enabled = shown
        else:
            self.tooltip.game_object.set_active(shown)

    def carry(self, item: Item | None, position: fl.Vec2 = fl.Vec2.zero) -> None:
        self.carried.enabled = item is not None
        if item:
            self.carried.sprite = item.icon
            self.carried.transform.position = position
            self.describe(None)
