"""Opening and saving, and all that keeps an edit from being lost."""
