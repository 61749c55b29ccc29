"""What `import footlight as fl` offers explains itself."""

import inspect

import footlight as fl
from footlight import fields

PUBLIC = {
    f"{prefix}.{name}": getattr(module, name)
    for prefix, module in (("fl", fl), ("fl.ui", fl.ui), ("fl.Mathf", fl.Mathf))
    for name in getattr(module, "__all__", vars(module))
    if not name.startswith("_")
}


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("footlight")


def undocumented_members(cls):
    """A field has its tooltip, and an override has the docstring of what it overrides."""
    declared = fields.schema(cls).all if issubclass(cls, fl.Component | fl.DataAsset) else ()
    return {
        name
        for base in filter(is_ours, cls.__mro__)
        for name, member in vars(base).items()
        if not name.startswith("_") and name not in declared
        if inspect.isroutine(member) or isinstance(member, property)
        if not any(vars(each)[name].__doc__ for each in cls.__mro__ if name in vars(each))
    }


def test_every_public_name_and_member_has_a_docstring():
    lacking = []
    for name, thing in PUBLIC.items():
        if inspect.ismodule(thing) or inspect.isfunction(thing):
            lacking += [] if thing.__doc__ else [name]
        elif is_ours(cls := thing if isinstance(thing, type) else type(thing)):
            # A dataclass or a named tuple with none is given its own signature.
            if not cls.__doc__ or cls.__doc__.startswith(f"{cls.__name__}("):
                lacking.append(name)
            lacking += [f"{name}.{member}" for member in sorted(undocumented_members(cls))]
    assert lacking == []
