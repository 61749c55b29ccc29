"""The project's files: selecting, dragging, and changing them as undo steps."""
