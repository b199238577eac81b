"""An encounter that a test can play without Discord."""

from itertools import count

from rules.encounter import actions, start, step
from rules.encounter.events import MoraleTested
from tests.scripted import Script

REFEREE, PLAYER = 1, 2


def steady(count, sides):
    """Dice that pass every morale test, and never start or end a charge."""
    return [sides if sides in (20, 100) else 1] * count


class Game:
    def __init__(self, **settings):
        self.state = start(actions.Configure(by=REFEREE, **settings))
        self.keys = map(str, count())

    def do(self, action, *arguments, faces=None, by=REFEREE, **options):
        rng = steady if faces is None else Script(*faces)
        self.state, events = step(self.state, action(*arguments, by=by, **options), rng)
        assert faces is None or not rng.faces, "some scripted dice were never drawn"
        return events

    def add(self, name, count=1, hidden=False, hp="10", **stats):
        stats = actions.Stats(name=name, hp=hp, **stats)
        self.do(actions.Add, next(self.keys), stats, count, hidden)

    def join(self, name, **stats):
        self.do(actions.Join, next(self.keys), actions.Stats(name=name, hp="10", **stats), PLAYER)

    def unit(self, name, **stats):
        stats = {"figures": 8, "intelligence": "low", "starved": True} | stats
        self.do(actions.AddUnit, next(self.keys), actions.UnitStats(name=name, **stats))

    def hit(self, targets, amount=999, faces=None):
        """Deal damage, and return who tested."""
        return testers(self.do(actions.Damage, targets, amount, faces=faces))

    def next(self, faces=None):
        return self.do(actions.Next, faces=faces)

    def __getitem__(self, name):
        return next(each for each in self.state.members if each.name == name)

    @property
    def names(self):
        return [each.name for each in self.state.members]


def testers(events):
    return [", ".join(event.names) for event in events if isinstance(event, MoraleTested)]
