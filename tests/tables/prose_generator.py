"""Diaries in a made-up language with English function words: random templates over random values."""

from random import Random

PREPOSITIONS = "with for at by near under after during of".split()


class Language:
    def __init__(self, seed):
        self.rng = rng = Random(seed)
        self.used = set()
        self.fields = {f"f{number}": self.drawer() for number in range(rng.randint(2, 6))}
        self.phrasings = [self.phrasing() for _ in range(rng.randint(1, 4))]
        self.weights = [rng.choice([1, 4, 4, 8]) for _ in self.phrasings]
        self.optional = f"The {self.word()} was {{extra}}." if rng.random() < 0.4 else None
        self.extra = self.drawer(["words", "names"])

    def word(self):
        while True:
            word = "".join(self.rng.choice("bdgklmprtvz") + self.rng.choice("aiou") for _ in range(3))
            if word not in self.used:
                self.used.add(word)
                return word

    def drawer(self, kinds=("words", "words", "names", "names", "number", "code")):
        rng = self.rng
        kind = rng.choice(kinds)
        if kind == "number":
            # Ranges do not overlap: nothing else could tell two bare numbers apart in a language without meaning.
            low = 1000 * len(self.used)
            self.word()
            return lambda: rng.randint(low + 2, low + 500)
        if kind == "code":
            prefix, digits = self.word()[:4].upper(), rng.randint(3, 6)
            return lambda: f"{prefix}-{rng.randrange(10**digits):0{digits}}"
        shared = self.word()
        values = [
            " ".join([self.word(), *rng.choice([[], [], [], [self.word()], [shared]])])
            for _ in range(rng.choice([2, 3, 5, 8, 20, 60]))
        ]
        values[0] = self.word()
        values = [value.title() for value in values] if kind == "names" else values
        weights = [1 / (rank + 1) ** power for power in [rng.choice([0, 0, 1, 2])] for rank in range(len(values))]
        return lambda: rng.choices(values, weights)[0]

    def phrasing(self):
        rng, parts = self.rng, []
        for number, name in enumerate(rng.sample(list(self.fields), len(self.fields))):
            verb, noun, preposition = f"{self.word()}ed", self.word(), rng.choice(PREPOSITIONS)
            links = [f" {verb}", f" {preposition} the {noun}", f" {preposition}", f", and the {noun} was", f" {verb} a"]
            links += [f". The {noun} was", f". {noun.title()}:", f"; {verb} {preposition}"]
            opening = rng.choice([f"We {verb}", f"The {noun} of", f"{verb.title()} a", f"{noun.title()}:"])
            parts.append(f"{rng.choice(links) if number else opening} {{{name}}}")
        return "".join(parts) + rng.choice([".", ".", f" {self.word()}.", f" in the {self.word()}."])

    def __call__(self, rng):
        values = {name: draw() for name, draw in self.fields.items()}
        text = rng.choices(self.phrasings, self.weights)[0]
        values["extra"] = self.extra() if self.optional and rng.random() < 0.4 else None
        return f"{text} {self.optional if values['extra'] else ''}".strip().format(**values), values
