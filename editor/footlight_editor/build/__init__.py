"""Making a project into a game that runs without Python. `steps.build_game` has the order."""
