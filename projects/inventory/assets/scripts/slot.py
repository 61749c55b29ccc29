from scripts.bag import Bag
from scripts.pointer import Pointer

import footlight as fl

FADED = fl.Color(1, 1, 1, 0.18)


class Slot(fl.Behaviour):
    """Shows the stack that has the same place in the bag as this has among its siblings."""

    icon: fl.ui.Image | None = None
    count: fl.ui.Text | None = None

    def awake(self) -> None:
        self.index = self.transform.get_sibling_index()
        self.dragged = False
        self.bag = Bag.instance
        self.bag.changed += self.show

    @property
    def item(self):
        stack = self.bag.items[self.index]
        return stack and stack.item

    def show(self) -> None:
        stack = self.bag.items[self.index]
        self.icon.enabled = stack is not None
        self.count.text = str(stack.amount) if stack and stack.amount > 1 else ""
        if stack:
            lifted = self.dragged or self.bag.held == self.index
            found = self.bag.query in stack.item.title.casefold()
            self.icon.sprite = stack.item.icon
            self.icon.color = self.count.color = fl.Color.white if found and not lifted else FADED

    # The mouse

    def on_pointer_enter(self, event: fl.ui.PointerEventData) -> None:
        Pointer.instance.describe(self.item, self.rect_transform)

    def on_pointer_exit(self, event: fl.ui.PointerEventData) -> None:
        Pointer.instance.describe(None)

    def on_pointer_click(self, event: fl.ui.PointerEventData) -> None:
        if event.button == "right" and self.item:
            self.bag.split(self.index)

    def on_begin_drag(self, event: fl.ui.PointerEventData) -> None:
        self.dragged = event.button == "left" and self.item is not None
        self.show()

    def on_drag(self, event: fl.ui.PointerEventData) -> None:
        if self.dragged:
            Pointer.instance.carry(self.item, event.position)

    def on_drop(self, event: fl.ui.PointerEventData) -> None:
        if source := dragged_slot(event):
            self.bag.move(source.index, self.index)

    def on_end_drag(self, event: fl.ui.PointerEventData) -> None:
        self.dragged = False
        Pointer.instance.carry(None)
        self.show()

    # The keyboard

    def on_select(self, event: fl.ui.EventData) -> None:
        Pointer.instance.describe(self.item, self.rect_transform)

    def on_deselect(self, event: fl.ui.EventData) -> None:
        Pointer.instance.describe(None)

    def on_submit(self, event: fl.ui.EventData) -> None:
        self.bag.pick_or_put(self.index)


def dragged_slot(event: fl.ui.PointerEventData) -> Slot | None:
    """The slot whose stack is being dropped."""
    slot = event.pointer_drag and event.pointer_drag.get_component(Slot)
    return slot if slot and slot.dragged else None
