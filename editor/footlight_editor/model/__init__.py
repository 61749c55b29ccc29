"""The editor without its widgets: the document, actions, Play and recovery."""
