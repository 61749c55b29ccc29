"""From the components to the draw list: the work that a canvas does when it has changed."""
