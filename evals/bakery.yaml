# Tedder on its example files. The questions and answers are model-labelled.
name: bakery
documents: ../examples

cases:
  - {id: rent, question: "How much is the rent?", expected: "£2,350", tool: search, resource: lease.pdf, tags: fact}
  - {id: roof, question: "Who repairs the roof?", expected: the landlord, tool: search, resource: lease.pdf, tags: fact}
  - {id: leave, question: "How many days of paid leave do members get?", expected: 28, tool: search, resource: handbook.md, tags: fact}
  - {id: oven, question: "Who services the deck oven?", expected: Hollin Engineering, tool: search, resource: handbook.md, tags: fact}
  - {id: van, question: "What is the budget for the new van?", expected: "£31,000", tool: search, resource: minutes.docx, tags: fact}
  - {id: starter, question: "What is the sourdough starter called?", expected: Bertha, tool: search, resource: people.html, tags: fact}
  - {id: flour, question: "What will a sack of flour cost from May?", expected: "£21.40", resource: flour-price.eml, tags: fact}
  - {id: ill, question: "When was Tomas ill?", expected: 3 March 2026, resource: diary.txt, tags: fact}
  - id: solar
    question: Where does the leader of the solar project live?
    expected: Wexcombe
    resource: people.html
    tags: two files
  - id: markets
    question: Which markets do we sell at?
    expected: [Quayside, Fenwick Green, Abbey Lane]
    checks: python:checks.py:names_them_all
    tags: list
  - id: pets
    question: What is the name of the bakery's cat?
    checks: {regex: could not find}
    tags: not found

items:
  suppliers:
    - {id: thorn, name: Thorn Mill, phone: 01632 960114}
    - {id: cobb, name: Cobb Farm, phone: 01632 960528}
  customers: customers.csv

templates:
  - id: phone
    for: suppliers
    question: What is the phone number of {{name}}?
    expected: "{{phone}}"
    context: ""
    resource: suppliers.xlsx
    checks: contains
    tags: table
  - id: deliveries
    for: customers
    question: How many deliveries went to {{name}}?
    expected: "{{deliveries}}"
    context: ""
    tool: query
    resource: deliveries.txt
    checks: number
    tags: count
