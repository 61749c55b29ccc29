"""The editor without its widgets. Start at `context.Context`, which every action is given.

The modules here are what a context is made of, Play, and making and checking projects. Each
folder is one subject, and `editing` holds the document.
"""
