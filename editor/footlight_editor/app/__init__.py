"""The application: it opens a project, and puts the panels in a window."""
