"""Sprite clips, tweens, and the components that move a camera and its backdrop."""

from footlight.animation import easing as Ease
from footlight.animation.animator import Animator
from footlight.animation.clip import AnimationClip, AnimationFrame
from footlight.animation.following import CameraFollow, Parallax
from footlight.animation.tweens import Tween, tween

__all__ = [
    "AnimationClip",
    "AnimationFrame",
    "Animator",
    "CameraFollow",
    "Ease",
    "Parallax",
    "Tween",
    "tween",
]
