"""Bodies, colliders, joints, a character mover and queries."""

from footlight.physics.character import CharacterController
from footlight.physics.chunks import Chain, ChunkedCollider
from footlight.physics.collider import Collider
from footlight.physics.joint import Joint
from footlight.physics.joints import DistanceJoint, FixedJoint, HingeJoint, SliderJoint, SpringJoint
from footlight.physics.layer_mask import LayerMask
from footlight.physics.material import PhysicsMaterial
from footlight.physics.queries import Physics
from footlight.physics.results import Collision, ContactPoint, RaycastHit
from footlight.physics.rigidbody import Rigidbody
from footlight.physics.settings import PhysicsSettings
from footlight.physics.shapes import (
    BoxCollider,
    CapsuleCollider,
    CircleCollider,
    EdgeCollider,
    PolygonCollider,
)

__all__ = [
    "BoxCollider",
    "CapsuleCollider",
    "Chain",
    "CharacterController",
    "ChunkedCollider",
    "CircleCollider",
    "Collider",
    "Collision",
    "ContactPoint",
    "DistanceJoint",
    "EdgeCollider",
    "FixedJoint",
    "HingeJoint",
    "Joint",
    "LayerMask",
    "Physics",
    "PhysicsMaterial",
    "PhysicsSettings",
    "PolygonCollider",
    "RaycastHit",
    "Rigidbody",
    "SliderJoint",
    "SpringJoint",
]
