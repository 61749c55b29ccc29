"""From the mouse and keyboard to controls and scripts."""
