"""Buttons, toggles, sliders, scroll views, drop-downs and input fields."""
