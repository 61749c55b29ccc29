"""The theme, the icons, and the widgets that several panels share."""
