"""The document, and the operations that change it. It needs no `Context`."""
