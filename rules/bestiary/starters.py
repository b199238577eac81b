"""Example creatures for a first fight. The numbers are Mettle's own, from no published game."""

from rules.bestiary.entries import Entry
from rules.names import fold

STARTERS = {
    fold(entry.name): entry
    for entry in (
        Entry("Bandit", "8-11", "Unpredictable", 1),
        Entry("Bear", "22-28", "Territorial", 1),
        Entry("Boar", "12-15", "Aggressive", 1),
        Entry("Cultist", "7-10", "Aggressive (14)"),
        Entry("Dragon", "70-90", "Aggressive", 5),
        Entry("Ghoul", "11-14", "Aggressive (15)"),
        Entry("Giant", "42-54", "Territorial (14)", 2),
        Entry("Giant Rat", "2-4", "Cowardly"),
        Entry("Giant Spider", "10-14", "Territorial", 1),
        Entry("Gnoll", "12-15", "Unpredictable (11)", 1),
        Entry("Goblin", "5-8", "Cowardly"),
        Entry("Guard", "10-12", "Territorial (12)", 2),
        Entry("Hobgoblin", "11-14", "Territorial", 2),
        Entry("Kobold", "3-5", "Cowardly"),
        Entry("Lizardfolk", "11-15", "Territorial", 2),
        Entry("Ogre", "28-36", "Aggressive", 1),
        Entry("Orc", "10-13", "Aggressive (14)", 1),
        Entry("Skeleton", "6-9", "Fearless"),
        Entry("Troll", "32-42", "Aggressive", 2),
        Entry("Wolf", "7-10", "Unpredictable"),
        Entry("Zombie", "12-16", "Fearless"),
    )
}
