"""A running coroutine, as scripts and tools see it."""

from __future__ import annotations

import inspect
from types import GeneratorType
from typing import TYPE_CHECKING, Any

from footlight.places import is_engine_file
from footlight.profiling import marker
from footlight.scripting.belongings import Belonging

if TYPE_CHECKING:
    from footlight.scripting.scheduler import Scheduler


class Coroutine(Belonging):
    """What `start_coroutine` returns. Yield it to wait for its end and get its result."""

    __slots__ = (
        "_arguments",
        "_awaited",
        "_generator",
        "_scheduler",
        "_stack",
        "_waiters",
        "error",
        "name",
        "owner",
        "result",
    )

    #: The innermost generator, or None once it has ended or been stopped.
    _generator: Any
    _stack: list[Any]
    #: The sleep, step or coroutine that it waits for. None is the next frame.
    _awaited: Any

    def __init__(self, scheduler: Scheduler, owner: Any, generator: Any) -> None:
        self._scheduler = scheduler
        #: The script that started it.
        self.owner = owner
        #: The qualified name of its function, such as "Ship.fire".
        self.name: str = generator.__qualname__
        #: What it returned, and the exception that ended it.
        self.result: Any = None
        self.error: Exception | None = None
        self._waiters: list[Coroutine] | None = None
        self._load(generator)

    def __repr__(self) -> str:
        return f"<Coroutine {self.name}{', done' if self.done else ''}>"

    def __deepcopy__(self, memo: object) -> None:
        return None  # A clone's field must not point at the original's coroutine.

    @property
    def done(self) -> bool:
        """Whether it has returned, failed or been stopped."""
        return self._generator is None

    def cancel(self) -> None:
        """Stop it, as `stop_coroutine` does."""
        self._scheduler.stop(self)

    @property
    def generators(self) -> list[Any]:
        """The scripts' generators that it is inside, outermost first."""
        found = []
        for generator in self._stack:
            while isinstance(generator, GeneratorType):
                if generator.gi_frame and not is_engine_file(generator.gi_code.co_filename):
                    found.append(generator)
                generator = generator.gi_yieldfrom
        return found

    @property
    def location(self) -> tuple[str, int] | None:
        """The file and line at which it waits."""
        frames = [generator.gi_frame for generator in self.generators]
        return (frames[-1].f_code.co_filename, frames[-1].f_lineno) if frames else None

    @property
    def waiting_for(self) -> object:
        """What it yielded last. None is the next frame."""
        innermost = self._generator
        if innermost and innermost.gi_frame and is_engine_file(innermost.gi_code.co_filename):
            return next(iter(innermost.gi_frame.f_locals.values()), None)
        return self._awaited

    def _load(self, generator: Any) -> None:
        self._generator, self._stack, self._awaited = generator, [generator], None
        # The body may change its parameters, so a restart needs them as they are now.
        code, self._arguments = generator.gi_code, None
        only_self = code.co_argcount == 1 and code.co_varnames[0] == "self"
        extra = code.co_kwonlyargcount or code.co_flags & _STARRED
        if (extra or (code.co_argcount and not only_self)) and generator.gi_frame:
            self._arguments = dict(generator.gi_frame.f_locals)

    def _again(self) -> Any:
        """A new generator from its function's present code and the original arguments, or None."""
        frame = self._stack[0].gi_frame
        function = frame and _find_function(self.name, self.owner, frame.f_globals)
        if not inspect.isgeneratorfunction(function):
            return None
        known = frame.f_locals if self._arguments is None else self._arguments
        signature = inspect.signature(function)
        bound = signature.bind_partial()
        bound.arguments.update({key: known[key] for key in signature.parameters if key in known})
        try:
            return function(*bound.args, **bound.kwargs)
        except TypeError:
            return None

    def _marker(self) -> int:
        code = self._stack[0].gi_code if self._stack else None
        return marker(self.name, "Scripts", code and (code.co_filename, code.co_firstlineno))

    def _wake(self) -> None:
        if self._generator is not None:
            self._scheduler.resume(self)


_STARRED = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS


def _find_function(qualified_name: str, owner: object, module: dict[str, Any]) -> Any:
    """The function of this name in a script's classes or in its module. Not a nested one."""
    first, *rest = qualified_name.split(".")
    in_module = module.get(first)
    for name in rest:
        in_module = getattr(in_module, name, None)
    in_classes = (vars(cls).get(rest[-1]) for cls in type(owner).__mro__) if rest else ()
    for found in (*in_classes, in_module):
        if found is not None and getattr(found, "__qualname__", None) == qualified_name:
            return inspect.unwrap(getattr(found, "__func__", found))
    return None
