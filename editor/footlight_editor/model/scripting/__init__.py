"""Running a project's scripts inside the editor, and keeping the editor safe from them."""
