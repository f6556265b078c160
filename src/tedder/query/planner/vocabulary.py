"""Everyday words: those that ask for nothing, those that mean the same, and units."""

from tedder.text.word_forms import singular


def _groups(text: str) -> list[list[str]]:
    return [[name.strip() for name in group.split(",")] for group in " ".join(text.split()).split("|")]


def _by_member(text: str) -> dict[str, set[str]]:
    others: dict[str, set[str]] = {}
    for group in _groups(text):
        for name in group:
            others.setdefault(name, set()).update(set(group) - {name})
    return others


ALSO_VALUES = frozenset("single whole entire individual still can will up out like need one both all it us".split())
"""Of these, the ones that tables have as values too: a single room, whole milk, still water."""
QUANTIFIERS = frozenset("a an any some with".split())
"""Before a number field these mean "more than none"."""

SETBACKS = frozenset("cancel return refund reject fail unpaid miss stolen broken damag delay deni withdrawn".split())
OUTCOMES = SETBACKS | frozenset(
    """sold bought approv accept lost won paid declin borrow lent left depart arriv open close remov releas die
    deposit""".split()
)
"""Stems that set a record apart from its fellows, however alike they look."""
UNWANTED = frozenset(
    "delay wait lateness latency downtime loss waste error fault defect failure complaint accident injury debt".split()
)
"""Of these, less is better."""
UNFINISHED = frozenset("open active ongoing outstanding pending live running".split())
ENDINGS = frozenset("end ended closed finished completed resolved cancelled canceled terminated paid returned".split())
TRADING = frozenset("sell sells sold selling buy buys bought purchased ordered".split())

UNITS_OF_TEXT = frozenset("row entry record line note paragraph zeile zeilen eintrag eintrage".split())
ROW_NOUNS = UNITS_OF_TEXT | frozenset("time occasion event instance occurrence observation datapoint".split())
ANY_THING = frozenset("item piece thing object".split())
MONEY_NAMES = frozenset("price cost amount value money fee charge".split())
LAYOUT_NOUNS = {"log": "message log", "files": "file document", "json": "object", "prose": "diary"}
THINGS = frozenset(
    """animal pet creature bird fish insect tree plant flower fruit vegetable dish meal drink pastry cake car vehicle
    vessel ship boat device machine appliance tool garment item object thing product piece gem stone""".split()
)
"""Where a field lists kinds of these, "how many" counts the things and not their kinds."""
WRITERS = frozenset("writer author diarist narrator".split())

# What a list's rows are called and do, and the headers that show it to be such a list. Two must be there.
_POPULATIONS = {
    "person individual": "name sex gender age born birth surname email",
    "passenger traveller traveler": "fare cabin seat class",
    "employee staff worker person": "salary department hired hire wage manager job",
    "patient person": "diagnosis ward admitted treatment symptom",
    "student pupil person": "grade course exam major school",
    "player person": "position goals team club height",
    "game match play": "opponent score result attendance home away",
    "trip journey ride flight travel": "from to origin destination fare distance",
    "order sale purchase transaction placed": "customer product quantity price",
    "product item": "sku stock price",
    "payment transaction": "amount payee account balance",
    "request": "method path status",
}
POPULATIONS = [
    (frozenset(nouns.split()), frozenset(map(singular, cues.split()))) for nouns, cues in _POPULATIONS.items()
]

# The verbs that go with a header, as the words beside a value do in prose.
HEADER_VERBS = {
    header: verbs.split()
    for headers, verbs in {
        "point goal": "scored",
        "rank position place": "finished placed ranked",
        "price cost fare amount bill fee total": "charged paid spent billed invoiced",
        "quantity qty copy": "sold sell selling bought ordered purchased",
        "duration minute min hour day night": "lasted spent",
        "status code": "returned responded",
        "award prize medal": "won",
        "origin from source": "left departed started",
        "destination dest to": "arrived ended landed",
    }.items()
    for header in headers.split()
}
AFTER_HEADER = frozenset("amount number name value figure reading measurement type medal".split())
"""Words that may follow a header's own without changing what is meant."""

SAME_NAMES = _by_member(
    """price, cost, fee, charge, fare | price, pay, paid | cost, amount, spend, spent, spending, expense
    | bill, invoice, charge, cost | amount, value, worth | revenue, sale, turnover, taking, income, earning
    | amount, revenue | salary, pay, wage, income, earning, earn, paid, compensation
    | quantity, qty, unit | weight, mass, weigh, weighed, weighing, wt | temperature, temp | length, duration
    | precipitation, rainfall, rain | distance, mileage | elevation, altitude | speed, velocity
    | country, nation, nationality, nat | city, town | region, area, district | location, place, venue, site
    | venue, stadium, ground, arena | team, club | sex, gender | colour, color, hue, shade | age, aged, old
    | doctor, dr, physician | customer, client, buyer | customer, account
    | supplier, vendor, seller
    | employee, staff, worker, personnel, rep, salesperson
    | author, writer | manager, boss, supervisor, report | department, dept, division
    | product, item, article, good | category, type, kind, class, sort | make, brand, manufacturer, maker
    | status, state | result, outcome | level, severity | job, role, occupation, profession, position
    | film, movie | song, single, track | game, match | competition, tournament, event | company, firm, business
    | store, shop, branch | car, vehicle, automobile
    | ship, vessel, boat | bike, bicycle
    | parcel, package, shipment
    | trip, journey, ride | position, pos, place, placing, finish, rank, ranking
    | attendance, crowd, spectator, attended, attend | number, no, nr, num, id | user, username, account
    | maximum, max, high, highest | minimum, min, low, lowest | average, avg, mean | percent, percentage, pct
    | destination, dest | origin, source | diagnosis, illness, disease, condition, ailment | rating, star
    | population, inhabitant, resident, pop | year, yr | phone, telephone, tel | email, mail | ticket, issue
    | reason, cause | description, summary | comment, remark, note | visit, appointment, consultation
    | height, tall | width, wide | depth, deep | length, long | weight, heavy | person, attendee, attendance
    | person, guest
    | person, passenger | person, visitor | person, population | person, viewer | person, spectator
    | stock, inventory | opponent, opposition, against | mail, message"""
)
"""Single words, in the singular, that may head the same column."""

SAME_VALUES = _by_member(
    """female, woman, f, lady | male, man, m, gentleman | child, kid | grey, gray | warning, warn | error, err
    | warning, w | warn, w | error, e | info, i | debug, d | verbose, v | fatal, f
    | information, informational, info | critical, crit | won, win, w, victory | lost, loss, lose, l, defeat
    | draw, drew, drawn, tie, tied, d | home, h | away, a | cancelled, canceled, cancellation | autumn, fall
    | dog, canine | cat, feline | rabbit, bunny | bike, bicycle | car, automobile | truck, lorry | film, movie
    | sick, ill, unwell | phone, telephone | tv, television | credit card, card | check, cheque | aluminium, aluminum
    | eur, euro | usd, dollar | gbp, pound, sterling | jpy, yen | chf, franc | inr, rupee
    | sofa, couch | fridge, refrigerator | trousers, pants | sweater, jumper | purse, handbag | taxi, cab
    | first, 1st | second, 2nd | third, 3rd | human resources, hr | information technology, it
    | monday, mon | tuesday, tue, tues | wednesday, wed | thursday, thu, thur, thurs | friday, fri | saturday, sat
    | sunday, sun | united states, usa, us, america, american, u s, united states of america
    | united kingdom, uk, britain, great britain, british, gbr | england, english | scotland, scottish | wales, welsh
    | ireland, irish | france, french | netherlands, dutch, holland | switzerland, swiss | spain, spanish
    | denmark, danish | sweden, swedish | finland, finnish | poland, polish | greece, greek | norway, norwegian
    | portugal, portuguese | turkey, turkish | china, chinese | italy, italian | germany, german | thailand, thai"""
)

DIRECTIONS = {
    "from": frozenset("from origin source src sender departure start".split()),
    "to": frozenset("to destination dest dst recipient receiver customer arrival end target".split()),
}
PEOPLE = frozenset(
    """name person player driver rider athlete winner author artist director writer manager coach owner customer client
    employee user assignee doctor candidate member captain mayor contestant recipient nominee actor designer host sender
    patient student teacher opponent by incumbent champion agent staff technician guest""".split()
)
PLACES = frozenset(
    """location place birthplace hometown headquarter venue city town
    country region state site island address stadium area room destination origin
    port warehouse store office zone""".split()
)
QUANTITIES = frozenset("quantity qty unit count number piece copy".split())
ADDED_UP = frozenset("revenue sale amount cost spending expense income profit quantity precipitation rainfall".split())
"""Asked for over many rows, these mean their sum."""
CALENDAR = frozenset("day weekday week month quarter hour".split())
RANKS = frozenset("rank ranking position pos place placing finish standing pick".split())
IDENTIFIERS = frozenset("id no nr number # code zip postcode pid port year season month day".split())

MULTIPLIERS = {"k": 1e3, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "mio": 1e6, "billion": 1e9, "bn": 1e9}

# For each dimension: a unit's size, then its names.
_UNITS = {
    "weight": "0.001, mg | 1, g, gram | 1000, kg, kilo, kilogram | 1e6, t, ton, tonne | 453.59237, lb, lbs",
    "length": """0.001, mm, millimetre, millimeter | 0.01, cm, centimetre, centimeter | 1, m, metre, meter
        | 1000, km, kilometre, kilometer | 1609.344, mi, mile | 0.3048, ft, foot""",
    "duration": """0.001, ms, millisecond | 1, s, sec, second | 60, min, minute | 3600, h, hr, hrs, hour | 86400, day
        | 604800, week""",
    "age": "1, year, yr, yrs",
    "volume": "0.001, ml | 1, l, litre, liter",
    "size": "1, byte | 1e3, kb | 1e6, mb | 1e9, gb",
    "temperature": "1, °, °c, c, degree, celsius",
    "speed": "1, km/h, kph, kmh | 1.609344, mph | 1.852, knot",
    "dollars": "1, $, usd, dollar",
    "euros": "1, €, eur, euro",
    "pounds": "1, £, gbp, pound",
    "percent": "1, %, percent",
}
UNITS = {name: (kind, float(unit[0])) for kind, units in _UNITS.items() for unit in _groups(units) for name in unit[1:]}
"""Each unit's dimension and size. Units of one dimension convert."""
DIMENSION_NAMES = {"distance": "length", "length": "length", "height": "length", "weight": "weight", "speed": "speed"}
DIMENSION_NAMES |= {"duration": "duration", "time": "duration", "volume": "volume", "temperature": "temperature"}
"""A field's unit says what it may be called."""
MONEY = ("dollars", "euros", "pounds")
