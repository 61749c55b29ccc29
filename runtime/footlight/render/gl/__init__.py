"""The back end that draws with OpenGL 3.3. Its modules are imported only when it is used."""


class BeyondDriver(Exception):
    """This picture is past a limit of OpenGL's. The next may not be."""
