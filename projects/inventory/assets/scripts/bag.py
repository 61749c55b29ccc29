from dataclasses import dataclass

from scripts.item import Item, Lot

import footlight as fl

SAVE = "bag"


@dataclass
class Saved:
    gold: int
    lots: list[Lot]


class Bag(fl.Singleton):
    """The player's things and gold. Slots show it; the buttons below them are wired to it."""

    size: int = fl.field(36, min=1, tooltip="As many as there are slots")
    gold: int = fl.field(240, min=0)
    contents: list[Lot] = fl.field(default_factory=list)
    gold_label: fl.ui.Text | None = None
    message_label: fl.ui.Text | None = None

    #: Anything that a slot shows may be different.
    changed = fl.Event()

    def awake(self) -> None:
        self.items: fl.Inventory[Item] = fl.Inventory(self.size)
        self.query = ""
        #: The slot that the keyboard has picked up.
        self.held: int | None = None

    def start(self) -> None:
        self._restore(self.contents)

    def search(self, text: str) -> None:
        self.query = text.strip().casefold()
        self.changed.emit()

    def move(self, source: int, target: int) -> None:
        self.items.move(source, target)
        self._report("")

    def split(self, slot: int) -> None:
        self._report("" if self.items.split(slot) else "That cannot be split.")

    def pick_or_put(self, slot: int) -> None:
        if self.held is not None:
            self.move(self.held, slot)
        elif self.items[slot]:
            self.held = slot
            self.changed.emit()

    def buy(self, item: Item) -> None:
        if self.gold < item.price:
            self._report(f"You need {item.price - self.gold} more gold.")
        elif not self.items.add(item):
            self._report("Your bag is full.")
        else:
            self.gold -= item.price
            self._report(f"Bought {item.title}.")

    def sell(self, slot: int) -> None:
        if stack := self.items.take(slot):
            earned = stack.item.selling_price * stack.amount
            self.gold += earned
            self._report(f"Sold {stack.item.title} for {earned} gold.")

    def sort(self) -> None:
        stacks = sorted(filter(None, self.items), key=lambda stack: -stack.item.price)
        self.items.restore([])
        for item, amount in stacks:
            self.items.add(item, amount)
        self._report("Sorted by price.")

    def save(self) -> None:
        lots = [Lot(*stack) if stack else Lot() for stack in self.items]
        fl.SaveGame.save(SAVE, Saved(self.gold, lots))
        self._report("Saved.")

    def load(self) -> None:
        if saved := fl.SaveGame.load(SAVE, Saved):
            self.gold = saved.gold
            self._restore(saved.lots)
        self._report("Loaded." if saved else "Nothing has been saved yet.")

    def _restore(self, lots: list[Lot]) -> None:
        self.items.restore((lot.item, lot.amount) if lot.item else None for lot in lots)
        self._report("")

    def _report(self, message: str) -> None:
        self.held = None
        self.gold_label.text = f"{self.gold:,}"
        self.message_label.text = message
        self.changed.emit()
