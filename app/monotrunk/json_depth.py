"""How deep parsed JSON nests, which the server limits and the client must foresee."""

import gc


def nests_deeper(value: object, levels: int) -> bool:
    """Whether it has more than `levels` lists and dicts inside one another."""
    level = [value]
    for _ in range(levels):
        # The members of every list and dict in `level`, gathered several times faster than a
        # Python loop would.
        level = gc.get_referents(*level)
        if not level:
            return False
    return any(isinstance(member, dict | list) for member in level)
