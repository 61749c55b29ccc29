from scripts.bag import Bag
from scripts.item import Item
from scripts.pointer import Pointer
from scripts.slot import dragged_slot

import footlight as fl


class Shop(fl.Behaviour):
    """Buys whatever is dropped on it."""

    def on_drop(self, event: fl.ui.PointerEventData) -> None:
        if slot := dragged_slot(event):
            Bag.instance.sell(slot.index)


class Offer(fl.Behaviour):
    """One row of the shop. Its button is wired to `buy` in the Inspector."""

    item: Item | None = None
    icon: fl.ui.Image | None = None
    title: fl.ui.Text | None = None
    price: fl.ui.Text | None = None

    def start(self) -> None:
        self.on_validate()

    def on_validate(self) -> None:
        """The editor calls this too, so the row follows its item while the scene is edited."""
        if self.item and self.icon and self.title and self.price:
            self.icon.sprite = self.item.icon
            self.title.text, self.title.color = self.item.title, self.item.color
            self.price.text = str(self.item.price)

    def buy(self) -> None:
        Bag.instance.buy(self.item)

    def on_pointer_enter(self, event: fl.ui.PointerEventData) -> None:
        Pointer.instance.describe(self.item, self.icon.rect_transform)

    def on_pointer_exit(self, event: fl.ui.PointerEventData) -> None:
        Pointer.instance.describe(None)
