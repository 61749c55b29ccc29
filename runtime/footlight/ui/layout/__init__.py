"""Automatic layout: groups, fitters, and the passes that run them."""
