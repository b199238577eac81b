"""Game rolls, such as "coc 60". To add a game, subclass `GameRoll` in a file and list it here."""

from rules.game_rolls.apocalypse import Apocalypse
from rules.game_rolls.blades import Blades
from rules.game_rolls.chronicles import Chronicles, NewWorld
from rules.game_rolls.cthulhu import Cthulhu
from rules.game_rolls.daggerheart import Daggerheart
from rules.game_rolls.fate import Fate
from rules.game_rolls.game import GameRoll, Hand, Verdict
from rules.game_rolls.gurps import Gurps
from rules.game_rolls.ironsworn import Ironsworn
from rules.game_rolls.pathfinder import Pathfinder
from rules.game_rolls.reaction import Reaction
from rules.game_rolls.savage_worlds import SavageWorlds
from rules.game_rolls.shadowrun import Shadowrun
from rules.game_rolls.surprise import Surprise
from rules.game_rolls.vampire import Vampire
from rules.game_rolls.year_zero import YearZero

__all__ = ["GAME_ROLLS", "GameRoll", "Hand", "Verdict"]

GAME_ROLLS: tuple[type[GameRoll], ...] = (
    Cthulhu, Blades, Apocalypse, Vampire, SavageWorlds, Shadowrun, YearZero, Gurps, Pathfinder,
    Daggerheart, Fate, Ironsworn, Chronicles, NewWorld, Reaction, Surprise,
)  # fmt: skip
