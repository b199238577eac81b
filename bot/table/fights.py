"""Starting a campaign's next fight, for every command and button that does."""

from bot.discord.answers import send
from bot.discord.reply import Reply
from bot.store.encounters import TrackedEncounter
from bot.table import live_board
from bot.table.context import Interaction, key_of, location_of, rng_of
from bot.table.play import perform
from bot.table.views import story
from rules.encounter import Encounter, actions
from rules.encounter.campaign import open_encounter
from rules.encounter.events import Checked, Continued
from rules.encounter.secrecy import for_table
from rules.encounter.undo import Privacy, Step


async def start(
    interaction: Interaction,
    party: TrackedEncounter | None,
    settings: actions.Configure | None = None,
    *,
    at_once: bool = False,
) -> None:
    """Go on from a party or, with none, begin a new campaign. `at_once` opens the first go."""
    first = Step(key_of(interaction), interaction.user.id, Privacy.OPEN, [])

    def opened() -> Encounter:
        chosen = settings or actions.Configure(by=first.user)
        state, events = open_encounter(chosen, party.state if party else None, rng_of(interaction))
        first.events.extend(events)
        return state

    stored = interaction.client.store.encounters
    encounter = await stored.begin(location_of(interaction), opened, first, party)
    if at_once and encounter.state.initiative:
        await perform(interaction, actions.Next(by=first.user), encounter=encounter)
    elif isinstance(first.events[0], Continued):
        notice = story.card(for_table(first.events, private_rolls=False))
        await live_board.post(interaction, encounter, Reply((notice,)))
    else:
        await live_board.post(interaction, encounter)
    if blind := [each for each in first.events if isinstance(each, Checked)]:
        await send(interaction, Reply((story.card(blind),)), private=True)
    if party:
        await live_board.retire(interaction, party)
