# Questions on examples/handbook.md, for the bots in bot.py. They are model-labelled.
name: handbook
checks: [contains, grounded]

cases:
  - {id: night, question: "When does the night shift end?", expected: 11 am}
  - {id: swap, question: "Where can shifts be swapped?", expected: rota book}
  - {id: leave, question: "How many days of paid leave do I get?", expected: 28 days}
  - {id: oven, question: "Who services the deck oven?", expected: Hollin Engineering}
  - {id: float, question: "How big is the cash float?", expected: £150}
  - {id: solar, question: "Who leads the solar project?", expected: Priya Nair}

targets:
  old: {python: "bot.py:old"}
  new: {python: "bot.py:new"}
