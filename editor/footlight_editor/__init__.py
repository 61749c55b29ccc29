"""The Footlight editor."""
