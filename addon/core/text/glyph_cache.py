"""Results that are kept a character at a time, so that typing a new one costs only that one."""

from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Generic

from ..cache import T, remember


class _Glyphs(Generic[T]):
    def __init__(self) -> None:
        self.results: dict[str, T] = {}
        self.nbytes = 0


def remember_each(
    key: Hashable, characters: Collection[str], compute: Callable[[list[str]], Mapping[str, T]]
) -> dict[str, T]:
    """`compute` gets the characters that are new to `key`. No result may depend on the others."""
    glyphs: _Glyphs[T] = remember(key, _Glyphs)
    if new := [character for character in characters if character not in glyphs.results]:
        results = compute(new)
        glyphs.results.update(results)
        glyphs.nbytes += sum(result.nbytes for result in results.values())
    return {character: glyphs.results[character] for character in characters}
