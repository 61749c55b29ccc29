"""The cases of `run.py wide`, by area."""
