"""From a script's Python to the text of one numba loop over plain numbers."""
