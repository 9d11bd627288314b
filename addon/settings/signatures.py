"""Functions whose keywords are the settings of a declared class."""

from inspect import Parameter, Signature, signature
from typing import Any


def refuse_positional(function: Any, values: tuple[object, ...]) -> None:
    """Python's own message would count the arguments of the dataclass."""
    if values:
        raise TypeError(f"{function.__name__}() needs a keyword for {values[0]!r}")


def set_signature(function: Any, name: str, declared: Any) -> None:
    """Give `help` and Blender's console the function's public name, keywords and defaults."""
    own = signature(function).parameters.values()
    leading = [Parameter(p.name, p.kind) for p in own if p.kind == p.POSITIONAL_OR_KEYWORD]
    defaults = vars(declared())
    keywords = [
        Parameter(key, Parameter.KEYWORD_ONLY, default=defaults[key])
        for key in dict.fromkeys([*declared.settings(), *defaults])
    ]
    function.__signature__ = Signature([*leading, *keywords])
    # A TypeError for an unknown keyword names the dataclass's __init__.
    function.__name__ = function.__qualname__ = declared.__init__.__qualname__ = name
