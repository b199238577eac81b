"""/attack, the panel that Act opens, and the buttons under an attack."""

from collections.abc import Sequence

from discord import app_commands
from msgspec.structs import astuple

from bot.discord.answers import send
from bot.discord.options import Option, options, server_only
from bot.discord.reply import Button, Card, Reply, Tone, refusal, reply
from bot.discord.routing import chosen, drawing_of, has_menu, on_press, shown_as_chosen
from bot.features.attacks import buttons, views
from bot.features.attacks.buttons import ActDone, AttackersChosen, Strike, TargetsChosen
from bot.features.attacks.views import AS_IS_LIKELY, DONE, SAID, Manner, act_reply
from bot.store.encounters import TrackedEncounter
from bot.table import completions, forms, selections
from bot.table.buttons import Act, ActOnce, Again, AllUsual, Revise, Settle, Usual, UsualAt
from bot.table.client import Cog
from bot.table.context import (
    Interaction,
    encounter_of,
    in_a_panel,
    keep_for_button,
    key_of,
    new_key,
    refereed_encounter,
)
from bot.table.options import TARGET, Text
from bot.table.play import Redraw, perform
from bot.table.rolls import saved_for
from bot.table.views.board import go
from rules import RuleError
from rules.core.values import replace
from rules.encounter import actions, order
from rules.encounter.combat import attackers, habits
from rules.encounter.combat.attackers import EVERYONE
from rules.encounter.combat.attacks import read_words
from rules.encounter.combat.supplies import SpentError
from rules.encounter.events import AttackOrdered
from rules.encounter.state import Creature, Encounter
from rules.stats import read_attacks, read_situation


def _panel_after_attack(interaction: Interaction, attackers_key: str) -> Redraw:
    def redraw(now: TrackedEncounter) -> Reply:
        at = Act(now.id, attackers_key)
        return act_reply(at, now.state, interaction.user.id, again=key_of(interaction))

    return redraw


def _done(_: TrackedEncounter) -> Reply:
    return reply("Done", tone=Tone.QUIET)


def _panel(
    interaction: Interaction, encounter: TrackedEncounter, at: Act, manner: Manner = AS_IS_LIKELY
) -> selections.Draw:
    return lambda selected: act_reply(at, encounter.state, interaction.user.id, selected, manner)


async def _manner(interaction: Interaction) -> Manner:
    if not has_menu(interaction, buttons.TogglesChosen):
        return AS_IS_LIKELY
    ticked = shown_as_chosen(interaction, buttons.TogglesChosen)
    token, ends_go = (
        next((each.removeprefix(mark) for each in ticked if each.startswith(mark)), "")
        for mark in (SAID, DONE)
    )
    words = await interaction.client.store.button_data.get(token, str) if token else ""
    return Manner(ticked, words, token, ends_go or None)


async def _recap(interaction: Interaction, encounter: TrackedEncounter) -> list[Card]:
    user, state = interaction.user.id, encounter.state
    if not (own := {each.id for each in state.creatures if each.player == user}):
        return []
    steps, whole = await interaction.client.store.encounters.missed_by(encounter, user)
    seen = [step.seen_by(referee=False) for step in steps]
    return views.recap(seen, own, whole=whole)


async def _open(interaction: Interaction, encounter: TrackedEncounter, manner: Manner) -> None:
    recap = await _recap(interaction, encounter)
    panel = _panel(interaction, encounter, Act(encounter.id), manner)(())
    await send(interaction, replace(panel, cards=(*recap, *panel.cards)), private=True)


@on_press(ActOnce)
async def open_for_one_action(interaction: Interaction, press: ActOnce) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    habits.own_usual_go(encounter.state, interaction.user.id, press.moment)
    await _open(interaction, encounter, Manner(ends_go=press.moment))


@on_press(Act)
async def open_panel(interaction: Interaction, press: Act) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    # A referee's own panel stays, for when the attacks are over.
    if press == Act(press.encounter):
        await _open(interaction, encounter, AS_IS_LIKELY)
    else:
        draw = _panel(interaction, encounter, press, await _manner(interaction))
        await selections.redraw(interaction, TargetsChosen, draw)


on_press(TargetsChosen)(open_panel)
on_press(buttons.TogglesChosen)(open_panel)


@on_press(AttackersChosen)
async def attackers_chosen(interaction: Interaction, press: AttackersChosen) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    at = Act(encounter.id, next(iter(shown_as_chosen(interaction, AttackersChosen)), EVERYONE))
    await selections.redraw(interaction, TargetsChosen, _panel(interaction, encounter, at))


@on_press(buttons.Say)
async def say(interaction: Interaction, press: buttons.Say) -> None:
    words, answer = (await _manner(interaction)).words, buttons.Said(*astuple(press))
    fields = [replace(each, value=words) for each in views.WORDS_FORM]
    await forms.ask(interaction, answer, "Told with your next action", fields)


@on_press(buttons.Said)
async def said(interaction: Interaction, press: buttons.Said) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    words = read_words(forms.typed(interaction)["text"])
    token = await keep_for_button(interaction, words)
    manner = (await _manner(interaction))._replace(words=words, token=token)
    draw = _panel(interaction, encounter, press, manner)
    await selections.redraw(interaction, TargetsChosen, draw)


async def _offer_anyway(
    interaction: Interaction, encounter: TrackedEncounter, action: actions.Attack, error: SpentError
) -> None:
    """Refuse what is spent, with a button for a referee to allow it."""
    if action.by not in encounter.state.referees:
        raise error
    token = await keep_for_button(interaction, replace(action, anyway=True))
    allow = Button("Use it anyway", buttons.Anyway(encounter.id, token).id, "danger")
    await send(interaction, replace(refusal(error.lack), buttons=(allow,)), private=True)


@on_press(buttons.Anyway)
async def attack_anyway(interaction: Interaction, press: buttons.Anyway) -> None:
    encounter = await refereed_encounter(interaction, press.encounter)
    async with interaction.client.store.button_data.use(press.token, actions.Attack) as action:
        allowed = reply("Allowed", tone=Tone.QUIET)
        await perform(interaction, action, encounter=encounter, redraw=lambda _: allowed)


def _aimed_at(
    state: Encounter, acting: Sequence[Creature], using: str, chosen: Sequence[str]
) -> tuple[str, ...]:
    if habits.is_for_oneself(acting[0], using) or (
        not chosen and habits.has_nobody_else(state, acting[0], using)
    ):
        return tuple(each.id for each in acting)
    chosen = chosen or [each.id for each in habits.plain_targets(state, acting, using)]
    if not chosen:
        raise RuleError("Choose a target first, from the panel's menu.")
    # A blow goes to the first in line, which must not depend on the page that is open.
    places = {each.id: place for place, each in enumerate(state.creatures)}
    return tuple(sorted(chosen, key=lambda id: places.get(id, 0)))


@on_press(Strike)
async def strike(interaction: Interaction, press: Strike) -> None:
    encounter, user = await encounter_of(interaction, press.encounter), interaction.user.id
    manner, targets = await _manner(interaction), await selections.read(interaction, TargetsChosen)
    draw = _panel(interaction, encounter, Act(encounter.id, press.attackers), manner)
    try:
        async with selections.acting(interaction, TargetsChosen, draw):
            acting = attackers.still_able(encounter.state, user, press.attackers)
            action = actions.Attack(
                new_key(),
                _aimed_at(encounter.state, acting, press.using, targets),
                press.using or None,
                tuple(each.id for each in acting),
                views.situation(encounter.state, acting, manner),
                ends_go=manner.ends_go,
                words=manner.words,
                by=user,
            )
            redraw = _done if manner.ends_go else _panel_after_attack(interaction, press.attackers)
            await perform(interaction, action, encounter=encounter, redraw=redraw)
    except SpentError as error:
        await _offer_anyway(interaction, encounter, action, error)


@on_press(buttons.ActionChosen)
async def action_chosen(interaction: Interaction, press: buttons.ActionChosen) -> None:
    await strike(interaction, Strike(press.encounter, press.attackers, chosen(interaction)[0]))


@on_press(Usual)
async def usual(interaction: Interaction, press: Usual) -> None:
    encounter, user = await encounter_of(interaction, press.encounter), interaction.user.id
    ready = habits.own_usual_go(encounter.state, user, press.moment, press.attacker)
    using = {go.mark_of(name): name for name in (ready.using, *ready.besides)}.get(press.using)
    if not using or press.target not in [c.id for c in ready.foes]:
        raise RuleError("That attack is no longer on offer. Press Act for those that are.")
    ends_go = press.moment if press.ends_go and ready.ends_go else None
    targets = ready.in_line(encounter.state.rules, press.target) if ends_go else (press.target,)
    action = actions.Attack(
        new_key(),
        targets,
        using,
        (press.attacker,),
        ends_go=ends_go,
        has_spares=True,
        by=user,
    )
    await perform(interaction, action, encounter=encounter)


@on_press(AllUsual)
async def all_usual(interaction: Interaction, press: AllUsual) -> None:
    encounter, user = await encounter_of(interaction, press.encounter), interaction.user.id
    habits.own_usual_go(encounter.state, user, press.moment, press.first)
    ids = tuple(each.id for each in order.yet_to_act(encounter.state)[user])
    await perform(
        interaction, actions.Run(new_key(), press.moment, ids=ids, by=user), encounter=encounter
    )


@on_press(UsualAt)
async def usual_at_another(interaction: Interaction, press: UsualAt) -> None:
    state = (await encounter_of(interaction, press.encounter)).state
    ready = habits.own_usual_go(state, interaction.user.id, press.moment)
    attack = ready.creature.id, go.mark_of(ready.using), chosen(interaction)[0]
    await usual(interaction, Usual(press.encounter, press.moment, *attack, ends_go=True))


@on_press(Again)
async def attack_again(interaction: Interaction, press: Again) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    step = await interaction.client.store.encounters.find_step(encounter, press.step)
    last = next(each for each in step.events if isinstance(each, AttackOrdered))
    action = attackers.again(encounter.state, last, new_key(), interaction.user.id)
    redraw = (
        _panel_after_attack(interaction, last.attackers[0]) if in_a_panel(interaction) else None
    )
    with interaction.client.admission.one_tap(drawing_of(interaction)):
        await perform(interaction, action, encounter=encounter, redraw=redraw)


@on_press(ActDone)
async def done(interaction: Interaction, press: ActDone) -> None:
    def redraw(now: TrackedEncounter) -> Reply:
        if user in now.state.referees:
            return act_reply(Act(now.id), now.state, user)
        return _done(now)

    encounter, user = await encounter_of(interaction, press.encounter), interaction.user.id
    draw = _panel(interaction, encounter, Act(encounter.id))
    async with selections.acting(interaction, TargetsChosen, draw):
        action = actions.Next(press.moment, by=user)
        await perform(interaction, action, encounter=encounter, redraw=redraw)


@on_press(Settle)
async def settle(interaction: Interaction, press: Settle) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    await perform(
        interaction,
        actions.Settle(press.blow, press.in_full, by=interaction.user.id),
        encounter=encounter,
    )


@on_press(Revise)
async def revise(interaction: Interaction, press: Revise) -> None:
    encounter = await encounter_of(interaction, press.encounter)
    action = actions.Revise(press.hit, press.how, press.using, by=interaction.user.id)
    await perform(interaction, action, encounter=encounter)


class Attacks(Cog):
    @app_commands.command()
    @server_only
    @options(
        target=TARGET,
        using=Option("An attack's name, or one written out: Club, +4, 1d6", completions.attacks),
        attacker=Option("Your character or, for a referee, whoever is up", completions.creatures),
        modifier=Option(
            "A number, dice, adv, dis, or a toggle: half cover, slot2. Positive always helps",
            completions.toggles,
        ),
        say="A line of your own words, told with the roll",
        anyway="For referees: though it is spent, has too many targets, or its user fell in a tie",
    )
    async def attack(
        self,
        interaction: Interaction,
        target: Text,
        using: Text | None = None,
        attacker: Text | None = None,
        modifier: Text | None = None,
        say: Text | None = None,
        anyway: bool = False,
    ) -> None:
        """Roll to hit, deal the damage, and test morale."""
        is_written = using and "," in using
        meant = (
            read_attacks(using, await saved_for(interaction, using))
            if using and is_written
            else using
        )
        situation, words = read_situation(modifier), read_words(say or "")
        encounter, user = await encounter_of(interaction), interaction.user.id
        action = actions.Attack(
            new_key(), target, meant, attacker, situation, anyway, words=words, by=user
        )
        try:
            await perform(interaction, action, encounter=encounter)
        except SpentError as error:
            await _offer_anyway(interaction, encounter, action, error)
