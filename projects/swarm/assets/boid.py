"""One bird. Delete the line `@fl.compiled` while the game runs, save, and watch the frame time."""

import sky

import footlight as fl

DUSK, DAWN = fl.Color(0.15, 0.45, 1.0, 0.4), fl.Color(1.0, 0.35, 0.2, 0.4)


class Flight(fl.Data):
    """What the whole flock reads of each bird, as numpy columns."""

    velocity: fl.Vec2 = fl.Vec2(1, 0)
    speed: float = fl.field(2.0, min=0, tooltip="The speed that it likes, in units a second")


@fl.compiled
class Boid(fl.Behaviour, requires=(Flight, fl.SpriteRenderer)):
    alignment: float = fl.field(3.0, min=0, tooltip="How keenly it follows its neighbours")
    spacing: float = fl.field(2.5, min=0, tooltip="How keenly it keeps the right distance")

    def update(self) -> None:
        dt, transform, flight = fl.Time.delta_time, self.transform, self.get_component(Flight)
        place, velocity = transform.position, flight.velocity
        cell, away = sky.cell_of(place.x, place.y), place - sky.hawk
        steer = (fl.Vec2(sky.HEADING[cell, 0], sky.HEADING[cell, 1]) - velocity) * self.alignment
        steer += fl.Vec2(sky.CROWDING[cell, 0], sky.CROWDING[cell, 1]) * self.spacing
        steer += away * (14 / (0.05 + away.sqr_magnitude**2))
        heading = (velocity + steer * dt).normalized
        flight.velocity = heading * flight.speed
        place += flight.velocity * dt
        transform.position = wrapped(place.x, sky.WIDTH), wrapped(place.y, sky.HEIGHT)
        self.get_component(fl.SpriteRenderer).color = DUSK.lerp(DAWN, 0.5 + heading.x / 2)


def wrapped(value: float, size: float) -> float:
    """What leaves at one edge comes back at the other."""
    if abs(value) > size / 2:
        return (value + size / 2) % size - size / 2
    return value
