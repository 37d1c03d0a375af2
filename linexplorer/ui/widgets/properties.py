"""Qt properties as keywords. Constructors take them too, but their type stubs omit the inherited ones."""

from typing import TypeVar

T = TypeVar("T")


def having(target: T, **properties: object) -> T:
    for name, value in properties.items():
        getattr(target, f"set{name[0].upper()}{name[1:]}")(value)
    return target
