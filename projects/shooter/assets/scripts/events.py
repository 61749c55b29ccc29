"""What happens in the game. Scripts tell each other through these, and need no references."""

from dataclasses import dataclass


@dataclass
class EnemyShot:
    points: int


@dataclass
class PlayerHit:
    pass


@dataclass
class RoundBegan:
    pass
