"""Every limit on what people may ask for. docs/commands.md lists them."""

ROLL_LENGTH = 500
DICE = 10_000
SIDES = 1_000_000
RESULTS = 50
NESTING = 20
NUMBER = 10**15
GAME_DICE = 100  # in one pool of a game's roll

# In units of roughly a quarter of a microsecond: about two seconds.
ODDS_WORK = 8_000_000

COMBATANTS = 200
ENCOUNTER_SIDES = 10
NAME_LENGTH = 50
WORDS_LENGTH = 300  # of a player's own, told with an action
EFFECTS = 10
ATTACKS = 24  # of one creature, routines included
BLOWS = 250  # in one attack, and waiting to be settled
RUN_BLOWS = 600
TERMS = 2_500  # in all the hit points, attacks or damage of one step
ITEMS_ADDED_TO = 3_000  # the checks and counters of all whom one edit gives more
MOVES = 50  # in one /move
STAT_LENGTH = 1_000
ATTACKS_LENGTH = 2_500
NOTES_LENGTH = 8_000
UNDO_STEPS = 50
STAT = 1_000_000
MODIFIER = 99
REFEREES = 25
CALLS = 5  # checks whose cards can still be rolled on
XP = 10**9  # that a party has earned
NUDGE_DAYS = 30
OPEN_HITS = 30  # that can still be added to or turned aside
ABSENT = 50  # characters who were killed or have left, and are remembered
CAMPAIGNS = 5  # that one person has begun in one channel
KINDS_NUMBERED = 500  # kinds whose last number is remembered
LOG_STEPS = 10_000
LOG_BYTES = 4 * 1024 * 1024  # compressed

TABLES = 100
TABLE_ROWS = 1_000
TABLE_COLUMNS = 50
TABLE_LENGTH = 40_000
ROW_LENGTH = 2_000  # in each column
TABLE_WEIGHT = 100_000  # of all its rows
TABLES_TEXT = 500_000  # characters in a file of several, with its prose
TABLES_LINES = 10_000
# Of one sentence or table roll, with all the rolls and tables that its rows lead to.
TABLE_NESTING = 5
NESTED_TABLES = 20
NESTED_RESULTS = 100
NESTED_LENGTH = 500  # of the different rolls among them
NESTED_TEXT = 8_000  # characters in all its rows

SAVED_ROLLS = 200
CHARACTERS = 20
BESTIARY_ENTRIES = 2_000
BUTTON_ITEMS = 500
BUTTON_BYTES = 8 * 1024 * 1024
UPLOAD_BYTES = 2 * 1024 * 1024
