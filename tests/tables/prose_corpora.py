"""Generated diaries with known truth. Each maker returns one entry's text and its values."""

import datetime
from collections.abc import Callable
from random import Random
from typing import NamedTuple

PEOPLE = "Anna|Ben|Chidi|Dolores|Emeka|Farah|Goran|Hana|Mary Ann|O'Neill".split("|")
SURNAMES = "Abara Brandt Costa Dubois Eze Fischer Gupta Haddad Ito Jensen Kowalski Lopez Meyer Novak Olsen Park".split()
CITIES = "Oslo|New York|Lima|San Diego|Cairo|St. Louis|Rio de Janeiro|Perth|The Hague|Kyiv".split("|")
COLOURS = "red|dark blue|light blue|olive|dark green|white|orange".split("|")
CARS = "Land Rover|Fiat|Alfa Romeo|Audi|Skoda|Mini".split("|")


def a(word):
    return f"{'an' if word[0].lower() in 'aeiou' else 'a'} {word}"


def cap(text):
    return text[0].upper() + text[1:]


def skewed(rng, values):
    return rng.choices(values, [0.55**n for n in range(len(values))])[0]


def flights(rng):
    start, end = rng.sample(CITIES, 2)
    v = {"from": start, "to": end, "passengers": rng.randint(2, 300), "captain": rng.choice(SURNAMES)}
    v["plane"] = rng.choice(["Boeing 737", "Airbus A320", "Embraer 190", "Cessna Caravan", "Boeing 787"])
    text = rng.choice(
        [
            "Captain {captain} flew the {plane} from {from} to {to} with {passengers} passengers.",
            "{passengers} passengers travelled to {to} from {from} on the {plane}. Captain {captain} was in command.",
            "The {plane} left {from} and landed in {to}, carrying {passengers} passengers under Captain {captain}.",
        ]
    ).format(**v)
    v["delay"] = rng.randint(5, 200) if rng.random() < 0.3 else None
    return text + (f" It was delayed by {v['delay']} minutes." if v["delay"] else ""), v


def parking(rng):
    v = {"colour": rng.choice(COLOURS), "car": rng.choice(CARS), "move": rng.choice(["arrived", "left"])}
    v |= {"plate": f"{rng.choice('BKMX')}{rng.choice('ADZ')}-{rng.randint(1000, 9999)}"}
    v["time"] = f"{rng.randint(6, 22):02}:{rng.randint(0, 59):02}"
    v["ticket"] = rng.choice(["yes", "no", "no"])
    text = f"{cap(a(v['colour']))} {v['car']} with plate {v['plate']} {v['move']} at {v['time']}."
    return text + " A ticket was issued." * (v["ticket"] == "yes"), v


def deliveries(rng):
    v = {
        "crates": rng.randint(1, 9),
        "goods": rng.choice("apples|sweet potatoes|leeks|plums|red onions|figs".split("|")),
    }
    v["sender"], v["receiver"] = rng.sample(PEOPLE, 2)
    v["price"] = rng.randint(500, 250000) / 100
    v["paid"] = rng.choice(["It was paid in full", "Payment is outstanding"])
    load = f"{v['crates']} crate{'s' * (v['crates'] > 1)} of {v['goods']}"
    text = rng.choices(
        [
            f"{v['sender']} delivered {load} to {v['receiver']} for ${v['price']:,.2f}.",
            f"{v['receiver']} received {load} from {v['sender']}; the price was ${v['price']:,.2f}.",
            f"For ${v['price']:,.2f}, {load} went from {v['sender']} to {v['receiver']}.",
        ],
        [10, 10, 1],
    )[0]
    return f"{text} {v['paid']}.", v


def birds(rng):
    v = {"bird": skewed(rng, "robin|blue tit|great tit|heron|barn owl|finch|egret|wren|kite|snipe|crane".split("|"))}
    v |= {"count": rng.randint(1, 12), "place": rng.choice(["marsh", "old quarry", "north field", "estuary"])}
    v |= {"weather": rng.choice(["sunny", "overcast", "foggy", "wet and windy"]), "who": rng.choice(PEOPLE)}
    seen = f"{v['count']} {v['bird']}{('es' if v['bird'] == 'finch' else 's') * (v['count'] > 1)}"
    parts = [
        rng.choice([f"Spotted {seen} at the {v['place']}.", f"At the {v['place']} we counted {seen}."]),
        rng.choice([f"The weather was {v['weather']}.", f"It was {v['weather']} all day."]),
        f"The observer was {v['who']}.",
    ]
    rng.shuffle(parts)
    return " ".join(parts), v


def loans(rng):
    titles = "Dune|The Name of the Rose|Of Mice and Men|Emma|A Tale of Two Cities|Pride and Prejudice|Lord of the Flies"
    v = {"title": rng.choice(titles.split("|")), "reader": f"{rng.choice(PEOPLE[:8])} {rng.choice(SURNAMES)}"}
    v["due"] = datetime.date(2031, 1, 1) + datetime.timedelta(rng.randint(0, 400))
    v["branch"] = rng.choice(["Eastside", "Old Town", "Harbour"])
    verb = rng.choice(["borrowed", "checked out", "took home"])
    return rng.choice(
        [
            f'{v["reader"]} {verb} "{v["title"]}" at the {v["branch"]} branch, due on {v["due"]}.',
            f'The {v["branch"]} branch lent "{v["title"]}" to {v["reader"]}. It is due back by {v["due"]}.',
        ]
    ), v


def werkstatt(rng):
    v = {
        "wer": rng.choice(["Müller", "Özdemir", "von Arnim", "Weiß", "Krüger"]),
        "preis": rng.randint(900, 190000) / 100,
    }
    v |= {"was": rng.choice(["Fahrrad", "Lastenrad", "Tandem", "E-Bike"]), "stunden": rng.randint(2, 9)}
    v["schaden"] = rng.choice(["Rahmenbruch", "Plattfuß", "Kettenriss", "Lagerschaden"])
    v["preis_text"] = f"{v['preis']:,.2f} €".translate(str.maketrans(",.", ".,"))
    text = rng.choice(
        [
            "Frau {wer} brachte ein {was} mit {schaden}. Es dauerte {stunden} Stunden und kostete {preis_text}.",
            "Wegen {schaden} wurde das {was} von Frau {wer} in {stunden} Stunden repariert. Rechnung: {preis_text}.",
        ]
    ).format(**v)
    del v["preis_text"]
    return text, v


def runs(rng):
    v = {
        "km": rng.randint(20, 250) / 10,
        "minutes": rng.randint(15, 140),
        "verb": rng.choice(["Ran", "Cycled", "Swam"]),
    }
    v["with"] = rng.choice(PEOPLE) if rng.random() < 0.4 else None
    v["pulse"] = rng.randint(110, 180) if rng.random() < 0.5 else None
    v["mood"] = rng.choice(["great", "tired", "out of breath", "fine"])
    text = f"{v['verb']} {v['km']} km in {v['minutes']} minutes" + (f" with {v['with']}" if v["with"] else "")
    return text + (f", average pulse {v['pulse']}" if v["pulse"] else "") + f". Felt {v['mood']}.", v


def remark(rng):
    nouns = "door fan cable screen roof pump valve lamp wall floor gauge belt hinge drain filter switch latch".split()
    words = "loose noisy damp bent rusty warm stiff cracked dusty slow".split()
    starts = [
        "the {} near the {} is {}",
        "someone left a {} on the {}, quite {}",
        "check {} and {} if {}",
        "{} by {} {}",
    ]
    return rng.choice(starts).format(*rng.sample(nouns, 2), rng.choice(words))


def inspections(rng):
    v = {"unit": rng.randint(100, 999), "inspector": rng.choice(SURNAMES[:6]), "score": rng.randint(1, 10)}
    v["result"] = rng.choices(["passed", "failed"], [9, 1])[0]
    return (
        f"Unit {v['unit']} {v['result']} inspection by {v['inspector']} (score {v['score']}). Note: {remark(rng)}.",
        v,
    )


def shop(rng):
    v = dict.fromkeys(["item", "price", "device", "fault", "hours"]) | {"who": rng.choice(PEOPLE)}
    if rng.random() < 0.6:
        v |= {"item": rng.choice(["kettle", "iron", "desk lamp", "radio"]), "price": rng.randint(5, 90)}
        return f"{v['who']} sold {a(v['item'])} for £{v['price']}.", v
    v |= {"device": rng.choice(["laptop", "phone", "tablet"]), "hours": rng.randint(2, 8)}
    v["fault"] = rng.choice(["cracked screen", "dead battery", "water damage", "loss of signal"])
    fault = v["fault"] if v["fault"][0] in "wl" else a(v["fault"])
    return f"{v['who']} repaired {a(v['device'])} with {fault}, which took {v['hours']} hours.", v


def minerals(rng):
    v = {"size": rng.choice("tiny small large huge".split()), "hue": rng.choice("red grey amber green black".split())}
    v |= {"rock": rng.choice("quartz|rose gypsum|flint|iron ore|mica|agate".split("|")), "depth": rng.randint(2, 90)}
    v["site"] = f"{rng.choice('ABCD')}{rng.randint(1, 4)}"
    return rng.choice(
        [
            "Dug up a {size} {hue} {rock} at a depth of {depth} m in trench {site}.",
            "Trench {site} yielded a piece of {rock}, {size} and {hue}, {depth} m down.",
        ]
    ).format(**v), v


def matches(rng):
    v = dict(zip(["winner", "loser"], rng.sample(SURNAMES[:8], 2), strict=True)) | {"moves": rng.randint(12, 90)}
    v["opening"] = rng.choice(["Sicilian", "Queen's Gambit", "Ruy Lopez", "King's Indian", "Caro-Kann"])
    return rng.choice(
        [
            "{winner} defeated {loser} in {moves} moves. The opening was the {opening}.",
            "{loser} was defeated by {winner} after {moves} moves of the {opening}.",
        ]
    ).format(**v), v


def orders(rng):
    v = {
        "order": rng.randint(10000, 99999),
        "dish": rng.choice("fish and chips|soup|pad thai|steak|mac and cheese".split("|")),
    }
    v |= {"table": rng.randint(1, 20), "bill": rng.randint(20, 200), "tip": rng.randint(1, 19)}
    v["paid"] = rng.choice(["in cash", "by card", "by voucher"])
    return rng.choice(
        [
            "Order #{order}: table {table} had {dish}. They paid ${bill} {paid} and tipped ${tip}.",
            "Table {table} ordered {dish} (order #{order}) and left a ${tip} tip on a ${bill} bill, settled {paid}.",
        ]
    ).format(**v), v


MAKERS = [flights, parking, deliveries, birds, loans, werkstatt, runs, inspections, shop, minerals, matches, orders]
RARE = ["Closed all day because of the storm.", "I was ill and stayed at home.", "A fox got into the store room!"]
LAYOUTS: dict[str, Callable[[datetime.date, str], str]] = {
    "bold": lambda day, text: f"**{day}** - {text}\n\n",
    "lines": lambda day, text: f"{day:%d.%m.%Y}: {text}\n",
    "heading": lambda day, text: f"## {day:%A, %B} {day.day}, {day.year}\n\n{text}\n\n",
    "opening": lambda day, text: f"On {day.day} {day:%B %Y}, {text}\n\n",
    "list": lambda day, text: f"- [{day:%a} {day}] {text}\n",
    "closing": lambda day, text: f"{text[:-1]} ({day:%b} {day.day}, {day.year}).\n\n",
}


class Corpus(NamedTuple):
    text: str
    truth: list[dict | None]
    """None for a rare entry."""
    dates: list[datetime.date]


def corpus(maker, size, layout="bold", seed=0):
    rng = Random(seed)
    rare = dict(zip(rng.sample(range(1, size), min(len(RARE), size // 30)), RARE, strict=False))
    made = [(rare[n], None) if n in rare else maker(rng) for n in range(size)]
    dates = [datetime.date(2019, 1, 13) + datetime.timedelta(n * 2 // 3) for n in range(size)]
    text = "".join(LAYOUTS[layout](day, text) for day, (text, _) in zip(dates, made, strict=True))
    return Corpus(text, [values for _, values in made], dates)


def cells(field):
    """A field's rows in the form of the truth."""
    if field.kind == "number":
        return [None if number != number else round(number, 2) for number in field.row_numbers().tolist()]
    if field.kind == "date":
        days = field.row_numbers().tolist()
        return [None if s != s else str(datetime.date(1970, 1, 1) + datetime.timedelta(seconds=s)) for s in days]
    return [folded(field.text_at(row)) for row in range(len(field.codes))]


def folded(value):
    """A value that only ever came in the plural is read so."""
    return value if isinstance(value, int | float | None) else str(value).lower().rstrip("es")


def misread(table, truth):
    """The names of the true columns that no field has in every row that fits, nor owns up to with a doubt."""
    rows = [row for row, fit in enumerate(table.units.fit) if fit]
    if any(truth[row] is None for row in rows):
        return ["a rare entry"]
    found = [[column[row] for row in rows] for column in map(cells, table.fields)]
    doubted = {cell for field in table.fields if field.doubt for cell in cells(field)}
    wrong = []
    for name in next(filter(None, truth)):
        true = [folded(truth[row][name]) for row in rows]
        if true not in found and len(set(true)) > 1 and not doubted.issuperset(true):
            wrong.append(name)
    return wrong
