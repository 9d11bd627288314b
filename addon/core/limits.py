"""The size limit, checked before anything is allocated."""

from .errors import GridformError

DEFAULT_MAX_VERTICES = 20_000_000


def check_vertex_count(count: int, limit: int, advice: str) -> None:
    """Refuse a mesh of `count` vertices. `advice` is a way out, such as "Use fewer cells"."""
    if count > limit:
        raise GridformError(
            f"{count:,} vertices is over the limit of {limit:,}. "
            f"{advice}, or raise the limit in Gridform's preferences"
        )
