"""Reads Unity's text scenes and prefabs."""
