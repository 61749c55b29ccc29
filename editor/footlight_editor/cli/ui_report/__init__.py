"""The UI analyzer's report as one HTML file, which needs no other and runs no script."""
