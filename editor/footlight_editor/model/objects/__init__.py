"""The actions that make and arrange objects, and how the scene is being looked at."""
