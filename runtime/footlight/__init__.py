"""The Footlight engine."""
