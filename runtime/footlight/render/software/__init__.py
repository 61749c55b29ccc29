"""The back end that draws a draw list on the processor."""
