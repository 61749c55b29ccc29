from dataclasses import dataclass

import footlight as fl


class Item(fl.DataAsset):
    """A kind of thing to carry. Make another with Assets > Create > Data Asset."""

    title: str = "New item"
    description: str = fl.field("", multiline=True)
    icon: fl.Sprite | None = None
    price: int = fl.field(10, min=1)
    max_stack: int = fl.field(20, min=1)
    color: fl.Color = fl.field(fl.Color(1, 1, 1, 1), tooltip="Of its name, to show how rare it is")

    @property
    def selling_price(self) -> int:
        return max(1, self.price // 2)


@dataclass
class Lot:
    """What one slot holds. With no item the slot is empty."""

    item: Item | None = None
    amount: int = 1
