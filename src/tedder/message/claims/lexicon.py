"""Word classes."""

from tedder.message import chatter
from tedder.text.english import MONTH_NAMES, WEEKDAY_NAMES


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ASKING = chatter.ASKING | words("wieviel woher wohin wieso weshalb welchem welchen wem wen wessen womit wofür")
BE = words("am is are was were be been")
MODALS = words("will would can could may might must should shall")
AUXILIARIES = MODALS | words("am is are was were do does did have has had")
GERMAN_AUXILIARIES = words("ist sind bin hat haben habe kann kannst können gibt wird wurde muss darf soll")
FIRST_PERSON = words("i my we our ich mein meine wir unser unsere")
PRONOUNS = words("i we you he she it they that this there these those")
DETERMINERS = words("the a an my our your his her their this that these those every each all some no both any")
PREPOSITIONS = words(
    """in on at for to from by with since until till of about into over under after before near between during as per
    without behind via than"""
)
ADVERBS = words(
    """now just really also still actually currently recently already finally always usually often sometimes normally
    generally mostly absolutely totally definitely honestly quite much strongly only even kinda officially truly simply
    originally both all rarely probably typically personally"""
)
DEGREES = words("a bit little so very really quite pretty super too rather kind of kinda somewhat totally extremely")
HEDGES = words(
    """if unless maybe perhaps probably possibly might suppose supposing imagine pretend hypothetically assuming
    wish apparently allegedly kidding joking jk wenn falls vielleicht"""
)
REPORTING = words("said says say told tells wrote writes thinks thought claims claimed heard asked believes dreamt")

WEEKDAYS = frozenset(map(str.lower, WEEKDAY_NAMES))
MONTHS = frozenset(map(str.lower, MONTH_NAMES))
DAYS = (
    WEEKDAYS
    | {f"{day}s" for day in WEEKDAYS}
    | MONTHS
    | words(
        """today tomorrow tonight yesterday week weeks month months year years weekend weekends weekdays spring summer
        autumn winter q1 q2 q3 q4 jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thurs fri"""
    )
)
HOURS = words("noon midday midnight morning mornings afternoon afternoons evening evenings night nights lunchtime")
ROOMS = words("room floor desk building office hall kitchen basement lobby level reception upstairs downstairs")
COMPANIONS = words(
    """sister brother mother father mum mom dad wife husband partner son daughter girlfriend boyfriend aunt uncle cousin
    grandma grandpa grandmother grandfather parents niece nephew fiancee fiance family baby dog cat puppy kitten"""
)
ONE_OF_MANY = words(
    "friend colleague coworker client customer neighbour neighbor teammate problem question guess point"
)
DIETS = words("vegan vegetarian veggie pescatarian pescetarian omnivore flexitarian carnivore keto paleo")
FEELINGS = words(
    """stressed worried anxious nervous excited happy sad angry upset frustrated annoyed tired exhausted overwhelmed
    scared afraid proud lonely bored thrilled disappointed depressed relieved grateful furious burnt burned drained
    delighted hopeful miserable embarrassed ashamed unhappy concerned terrified stoked pumped knackered gutted dreading
    homesick fed struggling heartbroken motivated confident optimistic uneasy irritated swamped"""
)
PRAISE = words(
    """good great nice lovely fine well cool awesome amazing wonderful fantastic excellent perfect brilliant beautiful
    gorgeous glorious super neat sweet fun funny hilarious helpful useful interesting kind best better pleasant relaxing
    bad awful terrible horrible miserable dreadful crazy wild quiet busy long slow alright okay ok fab splendid
    impressive clever smart grand decent restful"""
)
STATES = (
    FEELINGS
    | PRAISE
    | words(
        """broken down up out off over late early ready done full empty open closed dead sick ill away back here there
        gone new old big small huge tiny fast hot cold wrong right high low cheap expensive free dirty clean loud noisy
        hard easy difficult important urgent due fixed flaky stuck lost stolen weird strange short tall young pregnant
        mess nightmare pain disaster joke success failure problem priority secret red blue green black white yellow grey
        gray silver brown pink orange purple not no too very so really quite pretty bit offline online optional
        mandatory remote live safe messy heavy light flat strict"""
    )
)
JOBS = words(
    """nurse doctor teacher engineer developer programmer designer manager director analyst scientist accountant lawyer
    baker chef cook writer editor student professor lecturer researcher consultant architect intern assistant officer
    driver pilot plumber electrician carpenter mechanic dentist vet pharmacist surgeon therapist journalist librarian
    artist musician photographer recruiter administrator admin technician receptionist cashier waiter waitress barista
    farmer ceo cto cfo coo vp founder lead head dev pm tester translator paramedic midwife firefighter solicitor auditor
    clerk secretary coordinator specialist supervisor freelancer contractor salesperson rep apprentice physician worker
    executive agent adviser advisor owner trainer coach bookkeeper"""
)
SEEKING = words(
    """know find look search see check ask wonder understand confirm verify figure hear clarify locate compare calculate
    recall remember forget seek view access count summarise summarize list"""
)
COMMANDS = words(
    """list count name find explain describe summarise summarize sum recap compare calculate give show tell add remove
    delete remind set make create write draft send translate search look check open read help get put mark cancel define
    identify provide state convert please let print fetch update change rename schedule book sort rank outline quote
    suggest recommend clear move complete fill say assume email call note review nenne zeige zeig erkläre liste"""
)

_IRREGULAR = dict(
    pair.split(":")
    for pair in """am:be is:be are:be was:be were:be been:be has:have had:have does:do did:do done:do went:go gone:go
    left:leave led:lead ran:run took:take made:make got:get bought:buy sold:sell chose:choose chosen:choose drove:drive
    began:begin became:become came:come grew:grow won:win lost:lose paid:pay said:say told:tell sent:send met:meet
    gave:give built:build broke:break wrote:write felt:feel kept:keep spoke:speak taught:teach forgot:forget sat:sit
    forgotten:forget found:find thought:think heard:hear brought:bring fell:fall rose:rise ate:eat flew:fly knew:know
    saw:see held:hold spent:spend""".split()
)
PLAIN_VERBS = words(
    """live work like love hate prefer enjoy dislike adore own lead manage join move relocate switch decide agree choose
    go become come grow sit speak teach eat know think say tell want begin start expire happen belong arrive resign
    retire take meet handle oversee use drive run leave close open end get quit occur depend include require contain"""
)
"""Seldom nouns before a complement, so they show a sentence even where no article does."""
VERBS = (
    PLAIN_VERBS
    | SEEKING
    | frozenset(_IRREGULAR.values())
    | words(
        """need cost change report head ship launch release play study drink cover finish stop sign approve hire deliver
        visit plan stay turn base locate promote reschedule postpone push shift settle pick opt try hope wish detest
        loathe reside call cancel book order pass fail increase drop raise charge supply look maintain support commute
        offer allow accept return renew adopt marry graduate die crash store serve review submit promise intend vote
        migrate stand mean arrange organise organize deploy rent walk cycle swim read help owe last slip leak"""
    )
)


def lemma(word: str) -> str:
    """The base form of a known verb, or else the word itself."""
    if word in _IRREGULAR or word in VERBS:
        return _IRREGULAR.get(word, word)
    for ending in ("s", "es", "ed", "ing", "ies", "ied"):
        if word.endswith(ending):
            stem = word.removesuffix(ending)
            for base in (stem, stem + "e", stem[:-1] if stem[-1:] == stem[-2:-1] else stem, stem + "y"):
                if base in VERBS:
                    return base
    return word


def is_past(word: str) -> bool:
    if word in _IRREGULAR:
        return word not in ("am", "is", "are", "has", "does")
    return word == "quit" or (len(word) > 3 and word.endswith("ed") and not word.endswith("eed")) or word == "agreed"
