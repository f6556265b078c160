"""Kinds of everyday values, each with what people call it and a few examples to compare values with."""

from dataclasses import dataclass

# Names, the usual one first; then examples. "who" and "where" mark the kinds that answer those questions.
_KINDS = """
colour color hue shade tint: red, green, blue, yellow, purple, black, white, orange, grey, pink, brown
size: small, large, tiny, huge, medium, big, enormous, little, massive, compact
shape form: round, square, oval, triangular, flat, cylindrical, curved
material composition substance fabric metal mineral: iron, wooden, plastic, stone, glass, copper, cotton,
  metallic, ceramic, granite, wool
material composition substance wood metal: oak, brass, leather, steel, marble, bamboo, porcelain, tin
condition state wear: worn, scratched, rusty, cracked, pristine, faded, dented
scent smell aroma fragrance odour odor: floral, smoky, earthy, citrus, musky, fruity
sound tone call voice: loud, shrill, soft, booming, hoarse, melodic
brightness light: bright, dim, faint, dazzling, glowing
speed pace: slow, fast, swift, sluggish, brisk
temperament behaviour behavior character mood: shy, bold, playful, aggressive, docile, curious
style period era: baroque, Victorian, modern, rustic, Gothic, art deco
texture surface finish: smooth, rough, glossy, matte, soft, coarse
pattern marking: striped, spotted, plain, checked, floral
person name who: Maria, John, Ahmed, Yuki, Priya, Olga, Tom, Chen
person name surname who: Smith, Garcia, Müller, Nguyen, Kowalski, Patel, Johansson
person name who: Anna Schmidt, David Lee, Fatima Khan, Carlos Silva, Emma Brown
city town place location port where: London, Paris, Chicago, Hamburg, Osaka, Madrid, Leeds, Bergen
town village place location port where: Ashford, Millbrook, Port Albert, Northwick, Eastbourne, Little Compton
country nation place origin where: France, Brazil, Japan, Kenya, Canada, Poland, India
state region place where: Texas, Ohio, California, Bavaria, Ontario
place location site spot area habitat where: park, beach, forest, harbour, meadow, riverbank, market square
room place location where: kitchen, bedroom, office, lobby, basement, garage
direction region side where: north, south, east, west, north-east
nationality language: French, German, Spanish, Chinese, Italian, Arabic
animal species pet creature: dog, cat, horse, rabbit, fox, sheep, lizard
bird species animal: sparrow, grey heron, robin, barn owl, gull, woodpecker, warbler, falcon, blue tit
fish species catch seafood: cod, salmon, trout, herring, pike, mackerel
insect species butterfly: beetle, moth, bee, dragonfly, ant
breed: labrador, poodle, beagle, terrier, siamese
tree species wood plant timber: oak, pine, birch, maple, willow
flower plant species: rose, tulip, daisy, orchid, lavender, fern
fruit crop produce product item: apple, banana, cherry, pear, mango
vegetable crop produce plant product item: carrot, potato, tomato, cabbage, beans, wheat
dish food meal product item: pizza, soup, curry, salad, lasagne, burger
pastry bread cake product item: croissant, baguette, muffin, rye loaf, cheesecake
drink beverage product item: coffee, tea, beer, juice, latte, wine
flavour flavor taste: vanilla, chocolate, mint, sweet, spicy, bitter
meal: breakfast, lunch, dinner
make brand manufacturer marque car: Toyota, Ford, Volkswagen, Honda, BMW, Fiat
vehicle transport: car, bus, truck, bicycle, van, train
vessel ship boat: tanker, ferry, trawler, yacht, barge
cargo goods freight commodity load: coal, grain, timber, steel, cement, oil
device equipment appliance machine product item: laptop, printer, phone, camera, fridge, router
tool equipment item: hammer, drill, saw, wrench, ladder
garment clothing product item: shirt, jacket, shoes, scarf, hat
furniture product item: chair, table, sofa, lamp, bookshelf
item object thing: umbrella, wallet, keys, backpack, watch
item object thing product: cup, plate, bowl, bottle, basket, candle
activity behaviour behavior action: sleeping, eating, walking, playing, singing, hunting
age stage: adult, young, baby, elderly
company firm business brand: Google, Siemens, Amazon, Acme Ltd, Samsung
carrier courier shipper: DHL, FedEx, UPS, Royal Mail
weather sky conditions: sunny, rainy, cloudy, foggy, snow, windy
mood feeling emotion: happy, sad, angry, calm, anxious, tired
illness disease diagnosis condition ailment symptom: flu, asthma, migraine, infection, fracture, fever
medicine drug medication treatment: aspirin, ibuprofen, insulin, amoxicillin
fault problem issue defect damage: leak, crack, flat tyre, broken screen, overheating
occupation job profession role: teacher, engineer, nurse, driver, manager, chef
department team division: sales, marketing, finance, engineering, human resources
sport activity exercise workout: football, tennis, swimming, running, yoga, cycling
instrument: piano, violin, guitar, flute, drums
genre style: comedy, thriller, fantasy, romance, jazz, poetry
subject course topic: mathematics, history, biology, physics, geography
payment method: cash, credit card, bank transfer, cheque, PayPal
status state: open, closed, pending, cancelled, completed, approved
priority level severity: high, low, medium, urgent, critical
condition quality rating: good, poor, excellent, fair, damaged
sex gender: male, female
weekday day: Monday, Tuesday, Friday, Sunday
month: January, March, July, October
season: spring, summer, autumn, winter
shift time: morning, afternoon, evening, night
gem gemstone stone mineral: ruby, sapphire, quartz, emerald, opal
"""


@dataclass(frozen=True)
class ValueKind:
    names: tuple[str, ...]
    examples: tuple[str, ...]


KINDS = [
    ValueKind(tuple(names.split()), tuple(examples.split(", ")))
    for names, examples in (line.split(": ") for line in _KINDS.strip().replace("\n  ", " ").split("\n"))
]
