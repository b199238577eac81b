"""Text to syntax tree, by recursive descent.

    script    = statement {";" statement}
    statement = [repeat] (roll-under test | sum [comparison sum]) [comment]
    sum       = product {("+" | "-") product}
    product   = term {("*" | "/" | "//") term}
    term      = {"+" | "-"} (pool | number | group | function) {label}

Nothing is misread in silence: text is understood, refused with its place, or asked about.
"""

import re
from fractions import Fraction

from rules import limits
from rules.dice.arithmetic import FUNCTIONS, TOO_MANY_DICE
from rules.dice.labels import ADVANTAGE, FUNCTION, TIMES, read_bracketed, read_words
from rules.dice.modifiers import read_cuts, read_modifiers
from rules.dice.pools import SIDES, die_faces, read_count
from rules.dice.scanner import COMPARISON, DIE, NotationError, Scanner, comparison, pattern
from rules.dice.tree import (
    D20,
    Binary,
    Call,
    Check,
    Constant,
    Cut,
    Group,
    Labelled,
    Node,
    Pool,
    Statement,
    walk,
)
from rules.names import tidy

_MOST_TEST_DICE = 10

_ROLL_AHEAD = rf"(?=[-\d({{]|{DIE}|{FUNCTION}|adv|dis)(?=[^;#]*?(?:{DIE}|\d\s*/\s*\d))"
_REPEAT = pattern(rf"\s*(?P<times>\d+)(?P<mark>\s*[x#]\s*|\s+(?!-)){_ROLL_AHEAD}")
_ROLL_UNDER = pattern(rf"\s*(\d+)\s*/\s*(?=(\d++)(?!\.\d|{DIE}|\s*(?:[*/]|{TIMES}|{COMPARISON})))")
# Most rolls open with plain dice, and need none of the patterns above.
_PLAIN_OPENING = pattern(r"\d*d\d")
_ADVANTAGE = pattern(rf"\s*{ADVANTAGE}")
_ADVANTAGE_IN_WORDS = pattern(rf"\s+{ADVANTAGE},")
_OPERAND = pattern(
    rf"\s*(?P<whole>(?P<count>\d*){SIDES}|(?P<number>\d*\.\d+|\d+)"
    rf"|(?P<bracket>[({{])|(?P<function>{FUNCTION})|(?P<sign>[-+]))"
)
_SIDES = pattern(SIDES)
_TERM_END = pattern(r"\s*(?:[-+*/;)},]|\Z)")
_OPERATOR = pattern(rf"\s*(//|[-+*/]|{TIMES})")
_COMPARISON = pattern(rf"\s*({COMPARISON})")
_COMMA = pattern(r"\s*,")
_CLOSERS = {"(": pattern(r"\s*\)"), "{": pattern(r"\s*}")}
_STRAY_EXPLODE = pattern(r"\s+![!po]?(?:\s*(?:[<>=≤≥;+*/]|-\s*\d|\Z)|\d|k[hl]?\d)")
_COMMENT = pattern(r"\s*#(.*)|\s+!([^;]*)")
_LAST_WORDS = pattern(r"\s*(?:[;#!]|\Z)")
_SEPARATOR = pattern(r"\s*(?:;[\s;]*|\Z)")


def parse(text: str) -> list[Statement]:
    """Read a roll, or raise RuleError."""
    scanner = Scanner(text)
    statements = []
    results = 0
    while True:
        start = scanner.at
        statements.append(statement := _StatementParser(scanner).statement())
        results += statement.repeats
        if not statement.repeats or results > limits.RESULTS:
            problem = f"A roll can have from 1 to {limits.RESULTS} results."
            raise scanner.error(problem, "6x 4d6kh3", start)
        if not scanner.take(_SEPARATOR):
            raise _leftover(scanner)
        if scanner.at == len(text):
            return statements


def _leftover(scanner: Scanner) -> NotationError:
    if scanner.peek(_COMMA):
        return scanner.error("Commas work only inside brackets.", "1d20+5; 2d6+3")
    if scanner.peek(_COMPARISON):
        return scanner.error("A roll can pass or fail only once, at its end.", "1d20+5>=15")
    problem = "I can't read this part. Join terms with + - * or /, and put a space before words."
    return scanner.error(problem, "4d6kh3 + 2 strength")


class _StatementParser:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.depth = 0  # of brackets and signs
        self.brackets = 0
        self.advantages: list[tuple[str, int]] = []
        self.comment = ""
        self.labelled = False
        self.counted = False  # a comparison has been read as a count of successes
        self.opening = True  # the next term is the first of the roll or of its brackets

    def statement(self) -> Statement:
        scanner = self.scanner
        start, repeats, test = scanner.at, 1, None
        if not scanner.peek(_PLAIN_OPENING):
            self.advantage()
            repeats = self.repeats()
            self.advantage()
            test = self.roll_under()
        expression, check = test or (self.sum(), None)
        end = scanner.at
        if end < len(scanner.text):
            if not check and (found := scanner.take(_COMPARISON)):
                check = Check(comparison(found[1]), self.sum())
                end = scanner.at
            self.marked_comment()
        if self.advantages:
            self.apply_advantage(expression)
        return Statement(expression, check, repeats, self.comment, scanner.typed[start:end])

    def repeats(self) -> int:
        found = self.scanner.take(_REPEAT)
        if not found:
            return 1
        times, mark = int(found["times"]), found["mark"]
        meanings = {}
        if mark.isspace() and times > 1 and self.scanner.peek(_SIDES):
            meanings = {f"{times}": f"roll {times} dice together"}
        elif mark[0].isspace() and "x" in mark:
            meanings = {f"{times}*": f"multiply by {times}"}
        if meanings:
            meanings[f"{times}x "] = f"roll {times} times"
            raise self.scanner.ask(found.start("times"), found.end(), meanings)
        return times

    def roll_under(self) -> tuple[Node, Check] | None:
        found = self.scanner.peek(_ROLL_UNDER)
        if not found or not 1 <= int(found[1]) <= min(_MOST_TEST_DICE, int(found[2])):
            return None
        self.scanner.at = found.end()
        dice = int(found[1])
        return Pool(dice, range(1, 7), f"{dice}d6"), Check("<=", self.sum(), roll_under=True)

    def marked_comment(self) -> None:
        scanner = self.scanner
        if scanner.peek(_STRAY_EXPLODE):
            problem = "To explode, put ! straight after the dice. For a comment, add words."
            raise scanner.error(problem, "1d6! or 1d6 ! fire")
        if found := scanner.take(_COMMENT):
            start = found.start(1 if found[1] is not None else 2)
            # After words, as in "Goblin #2", the mark is part of them.
            start -= bool(self.comment and scanner.text[start : start + 1].isdigit())
            self.comment = tidy(f"{self.comment} {scanner.typed[start : found.end()]}")

    def advantage(self) -> bool:
        if found := self.scanner.take(_ADVANTAGE):
            self.advantages.append((found["advantage"], found.start()))
        return bool(found)

    def apply_advantage(self, expression: Node) -> None:
        word, place = self.advantages[-1]
        if any(other[0] != word[0] for other, _ in self.advantages):
            raise self.scanner.error("Choose advantage or disadvantage.", "1d20+5 adv", place)
        for node in walk(expression):
            if isinstance(node, Pool) and (node.count, node.faces, node.cuts) == (1, D20, ()):
                highest = word.startswith("adv")
                node.count, node.cuts = 2, (Cut(keep=True, highest=highest, count=1),)
                node.text = f"2d{node.text.partition('d')[2]}{'kh1' if highest else 'kl1'}"
                return
        problem = "Advantage and disadvantage need a single d20 to act on."
        raise self.scanner.error(problem, "1d20+5 adv", place)

    def sum(self) -> Node:
        """Read a sum of products."""
        scanner = self.scanner
        total: Node | None = None
        sign = "+"
        product = self.term()
        while found := scanner.take(_OPERATOR):
            operator, term = found[1], self.term()
            if operator in "+-":
                total = product if total is None else Binary(sign, total, product)
                sign, product = operator, term
            elif "/" in operator and isinstance(term, Constant) and not term.value:
                raise scanner.error("Nothing can be divided by zero.", "1d6/2", found.end())
            else:
                product = Binary("*" if operator == "x" else operator, product, term)
        return product if total is None else Binary(sign, total, product)

    def term(self) -> Node:
        scanner = self.scanner
        found = scanner.take(_OPERAND)
        if not found:
            raise scanner.error("I expected dice or a number here.", "1d20 + 5 strength")
        opening, self.opening = self.opening, False
        if found["sides"]:
            count = int(found["count"] or 1)
            if count > limits.DICE:
                raise scanner.error(TOO_MANY_DICE, "100d20", found.start())
            pool = Pool(count, die_faces(scanner, found), found["whole"])
            return pool if scanner.peek(_TERM_END) else self.pool(pool, found, opening)
        if digits := found["number"]:
            whole = scanner.integer(digits.partition(".")[0] or "0")
            return self.labels(Constant(Fraction(digits) if "." in digits else whole, digits))
        if found["sign"]:
            self.descend()
            operand = self.term()
            self.depth -= 1
            return Call("-", (operand,)) if found["sign"] == "-" else operand
        if found["function"]:
            return self.labels(self.call(found))
        return self.group(found, opening)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            problem = f"Brackets and signs can nest at most {limits.NESTING} deep."
            raise self.scanner.error(problem, "(1d6+2)*3")

    def items(self, bracket: str) -> tuple[Node, ...]:
        self.descend()
        self.brackets += 1
        items: list[Node] = []
        while not items or self.scanner.take(_COMMA):
            self.opening = True
            items.append(self.sum())
        if not self.scanner.take(_CLOSERS[bracket]):
            raise self.scanner.error("I expected the bracket to close here.", "(1d6+2)*3 >= 10")
        self.brackets -= 1
        self.depth -= 1
        return tuple(items)

    def call(self, found: re.Match[str]) -> Call:
        name, arguments = found["function"].rstrip("(").strip(), self.items("(")
        if (name in FUNCTIONS) != (len(arguments) == 1):
            problem = f"{name} takes {'one value' if name in FUNCTIONS else 'two values or more'}."
            raise self.scanner.error(problem, "max(1, floor(1d6/2))", found.start())
        return Call(name, arguments)

    def group(self, found: re.Match[str], opening: bool) -> Node:
        scanner = self.scanner
        items = self.items(found["bracket"])
        if len(items) == 1 and (die := scanner.take(_SIDES)):
            return self.pool(Pool(Group(items), die_faces(scanner, die), die[0]), found, opening)
        end, cuts = scanner.at, read_cuts(scanner, len(items))
        if cuts and len(items) == 1:
            problem = "Keep or drop straight after the dice, or after a list with commas."
            raise scanner.error(problem, "4d6kh3 or {1d8, 1d6}kh1", end)
        return self.labels(Group(items, cuts))

    def pool(self, pool: Pool, found: re.Match[str], opening: bool) -> Node:
        """Read what follows a pool's dice. `found` is the match that began the pool."""
        scanner = self.scanner
        start, dice_end = found.start("whole"), scanner.at
        read_modifiers(scanner, pool)
        end = scanner.at
        pool.text += scanner.text[dice_end:end].replace(" ", "")
        node = self.labels(pool)
        may_count = opening or self.counted
        if may_count and read_count(
            scanner, pool, start, end, certain=self.counted, nested=self.brackets > 0
        ):
            self.counted = True
            node = self.labels(node)
        if pool.failure is not None and pool.success is None:
            raise scanner.error("Failures need successes to be taken from.", "5d10t8f1", dice_end)
        return node

    def labels(self, node: Node) -> Node:
        scanner = self.scanner
        while not scanner.peek(_TERM_END):
            if (self.brackets or not scanner.peek(_ADVANTAGE_IN_WORDS)) and self.advantage():
                continue
            label = read_bracketed(scanner)
            if label is None:
                label = read_words(scanner, self.advantages, nested=self.brackets > 0)
                if not label:
                    break
                if not self.labelled and scanner.peek(_LAST_WORDS):
                    self.comment = label
                    break
            self.labelled = True
            if isinstance(node, Labelled):
                label, node = f"{node.label} {label}", node.node
            node = Labelled(node, label)
        return node
