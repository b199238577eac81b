"""Says in words what a roll does, so that a player can see that it was read as meant."""

from rules.dice.tree import D66, FUDGE, Burst, Cut, Group, Pool, Statement, walk

_BURSTS = {
    Burst.JOIN: "explode on {}",
    Burst.ONCE: "explode once on {}",
    Burst.COMPOUND: "explode on {}, adding to the same die",
    Burst.PENETRATE: "explode on {}, extra dice counting one less",
}


def describe(statement: Statement) -> list[str]:
    """Return a line for each pool or group that does more than add up its dice."""
    if statement.game:
        return []
    nodes = walk(statement.expression)
    if statement.check:
        nodes += walk(statement.check.target)
    pools = [node for node in nodes if type(node) is Pool]
    lines: dict[str, None] = {}
    for pool in pools:
        if words := ", ".join(_pool_phrases(pool)):
            lines[f"{pool.text}: {words}" if pools[1:] else words] = None
    for node in nodes:
        if type(node) is Group and node.cuts:
            lines[f"{', '.join(map(_cut_phrase, node.cuts))} of the group"] = None
    return list(lines)


def _pool_phrases(pool: Pool) -> list[str]:
    phrases = []
    if pool.faces is D66:
        phrases.append("two d6 as tens and units")
    if pool.faces == FUDGE:
        phrases.append("Fate dice")
    if pool.reroll:
        how_often = "once" if pool.reroll.once else "until clear"
        phrases.append(f"reroll {_faces(pool.reroll.faces, pool)} {how_often}")
    if pool.explode:
        phrases.append(_BURSTS[pool.explode.burst].format(_faces(pool.explode.faces, pool)))
    if pool.minimum is not None:
        phrases.append(f"each die at least {pool.minimum}")
    if pool.maximum is not None:
        phrases.append(f"each die at most {pool.maximum}")
    phrases += map(_cut_phrase, pool.cuts)
    if pool.success is not None:
        phrases.append(f"count {_values(pool.success)}")
    if pool.failure is not None:
        phrases.append(f"take one off for {_values(pool.failure)}")
    return phrases


def _cut_phrase(cut: Cut) -> str:
    end = "highest" if cut.highest else "lowest"
    return f"{'keep' if cut.keep else 'drop'} the {end} {cut.count}"


def _faces(wanted: range, pool: Pool) -> str:
    faces = range(max(wanted.start, pool.faces[0]), min(wanted.stop, pool.faces[-1] + 1))
    if len(faces) > 2:
        return f"{faces[0]} to {faces[-1]}"
    return " and ".join(map(str, faces)) or "no face"


def _values(wanted: range) -> str:
    if len(wanted) == 1:
        return f"each {wanted[0]}"
    return f"{wanted[0]} or more" if abs(wanted[0]) < wanted[-1] else f"{wanted[-1]} or less"
