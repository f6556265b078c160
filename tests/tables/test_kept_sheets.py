"""Figures over sheets as people keep them: right, or in doubt with the reason."""

import pytest
from documents.samples import workbook
from tables.finder_checks import column, table_in, tables_in

from tedder import Tedder


@pytest.fixture
def ask(tmp_path):
    with Tedder(home=tmp_path / "home") as tedder:

        def ask(content, question, name="orders.csv"):
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
            tedder.add(tmp_path / name)
            return tedder.ask(question)

        yield ask


def first_column(text):
    table = table_in("a.csv", text)
    assert table.units.fit.all() and not table.doubt
    return column(table, table.fields[0].name)


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("Opening balance", "Closing Balance as of 31/01/2024"),
        ("BALANCE B/F", "Balance carried forward"),
        ("Anfangssaldo", "Kontostand am 31.01.2024"),
        ("Saldo początkowe", "Saldo końcowe"),
    ],
)
def test_balances_are_no_entries(first, last):
    text = f"text,amount\n{first},512.40\nNew Balance shoes,-25\nBalance transfer,-450\nPay,400\n{last},437.40"
    assert first_column(text) == ["New Balance shoes", "Balance transfer", "Pay"]


def test_a_balance_can_still_be_asked_for(ask):
    text = "text,amount,balance\nOpening balance,,100\nRent,-30,70\nPay,50,120\nClosing balance,,120"
    answer = ask(text, "What is the closing balance?")
    assert (answer.value, answer.citations[0].line) == (120, 5)


def test_groups_of_a_pivot_table_become_fields():
    text = "Row Labels,Sum\nNorth,700\nKiel,450\nJan,200\nUwe,250\nHusum,250\nEva,250\nSouth,333\nUlm,333"
    table = table_in("a.csv", text + "\nAli,111\nMia,222\nGrand Total,1033")
    assert column(table, "Row Labels") == ["Jan", "Uwe", "Eva", "Ali", "Mia"]
    assert column(table, "group") == ["North"] * 3 + ["South"] * 2
    assert column(table, "subgroup") == ["Kiel", "Kiel", "Husum", "Ulm", "Ulm"]


def test_small_sums_by_chance_make_no_groups():
    assert first_column("team,wins\na,3\nb,2\nc,1\nd,2\ne,1\nf,1") == list("abcdef")


def test_formulas_below_the_entries_are_no_records():
    assert first_column("no,buyer,unit,sum\n1,Al,EUR,12\n2,Bo,EUR,40\n3,,EUR,0\n4,,EUR,0.00") == ["1", "2"]
    assert first_column("no,buyer,sum\n1,Al,12\n2,Bo,0\n3,Cy,0") == ["1", "2", "3"]

    def fill(_, sheet):
        for number, row in enumerate([["buyer", "kg", "state"], ["Al", 3], ["Bo", 4], [], []]):
            sheet.write_row(number, 0, row)
            if number:
                sheet.write_formula(number, 2, "=A1", None, f"row {number}")

    assert column(table_in("a.xlsx", workbook(fill)), "buyer") == ["Al", "Bo"]


@pytest.mark.parametrize(
    "block",
    [
        "First half {year},,\nAll sites,,\nsite,sales,staff\n",
        "In tonnes,,Jan-Jun {year}\nsite,sales,staff\n",
        "FY {year},sales,staff\n",
    ],
)
def test_stacked_blocks_keep_their_year(block):
    text = "\n".join(f"{block.format(year=year)}Elm,{year % 7},2\nOak,{year % 9},3\n" for year in (2024, 2023))
    assert column(table_in("a.csv", text), "year") == ["2024", "2024", "2023", "2023"]


def test_blocks_in_other_currencies_are_other_tables():
    text = "item,shop,paid (EUR)\ninn,Ibis,200\ncab,G7,30\n\nitem,shop,paid (USD)\ninn,Joe,400\npie,Sal,25"
    assert [table.fields[2].unit for table in tables_in("a.csv", text)] == ["€", "$"]


def test_group_names_over_any_of_their_columns():
    table = table_in("a.csv", "crop,,Spring,,Autumn\n,kg,price,kg,price\nhay,1,2,3,4\nrye,5,6,7,8")
    assert [field.name for field in table.fields][2::2] == ["Spring price", "Autumn price"]
    assert column(table, "Autumn (kg)") == ["3", "7"]


def test_amounts_side_by_side_are_told_apart(ask):
    text = "gift,amount,,bill,amount\nAunt,20,,Gas,8\nClub,5,,Van,3\n,,,Tax,4"
    assert ask(text, "What is the total bill amount?").value == 15


@pytest.mark.parametrize(
    "text", ["buyer,paid,ccy\nAl,100,USD\nBo,200,EUR\nCy,400,USD", "buyer,paid\nAl,$100\nBo,€200\nCy,$400"]
)
def test_unlike_currencies_are_never_added(ask, text):
    total = ask(text, "What is the total paid?")
    assert total.groups == [("USD", 500), ("EUR", 200)] and "USD and EUR" in total.doubts[0]
    one = ask(text, "What is the total paid in dollars?")
    assert (one.value, one.exact) == (500, True)
    assert "not converted" in ask(text, "Which buyer has the highest paid?").doubts[0]
    over = ask(text, "How many orders are over $150?")
    assert (over.value, over.exact) == (1, False)


def test_a_unit_belongs_only_to_its_amount(ask):
    text = "item,quantity,unit,price\nrye,25,kg,20\nmilk,12,l,15\nyeast,500,g,6"
    assert ask(text, "What is the total price?").exact
    assert "other units" in ask(text, "What is the total quantity in kg?").doubts[0]


@pytest.mark.parametrize("key", ["order no", "order"])
def test_an_orders_total_counts_once_wherever_its_id_stands(ask, key):
    lines = ["Al,A-1,rye,30", "Al,A-1,hay,30", "Bo,A-2,rye,12", "Cy,A-3,rye,50", "Cy,A-3,hay,50", "Cy,A-3,oats,50"]
    text = "\n".join([f"buyer,{key},item,order total", *lines])
    assert ask(text, "What is the sum of the order totals?").value == 92


def test_cents_are_hundredths(ask):
    assert ask("item,priceInCents\na,1999\nb,2500\nc,9900", "How many orders are over €20?").value == 2


def test_an_error_is_no_blank(ask):
    answer = ask("buyer,amount\nAl,10\nBo,#N/A\nCy,#REF!\nDi,n/a", "What is the total amount?")
    assert answer.value == 10 and '2 of the rows, such as "#N/A"' in answer.doubts[0]


def test_times_are_ordered_by_their_instants(ask):
    text = "buyer,time\nAl,2024-03-01T23:30:00-08:00\nBo,2024-03-02T01:00:00+09:00\nCy,2024-03-02T05:00:00Z"
    assert ask(text, "Which buyer has the earliest time?").value == "Bo"
    assert ask(text, "What is the latest time?").value == "2024-03-01T23:30:00-08:00"
    assert "time zones" in ask(text, "How many orders were there on 2 March 2024?").doubts[0]


@pytest.mark.parametrize(("is_filtered", "total"), [(True, 70), (False, 50)])
def test_filtered_rows_count_and_hidden_ones_are_named(ask, is_filtered, total):
    def fill(_, sheet):
        for number, row in enumerate([["buyer", "amount"], ["Al", 10], ["Bo", 20], ["Cy", 40]]):
            sheet.write_row(number, 0, row)
        sheet.set_row(2, options={"hidden": True})
        if is_filtered:
            sheet.autofilter("A1:B4")
            sheet.filter_column(0, "x != Bo")

    answer = ask(workbook(fill), "What is the total amount?", "orders.xlsx")
    assert (answer.value, answer.exact) == (total, is_filtered)
    assert ("a filter or a fold hides" if is_filtered else "hidden rows were left out") in answer.answer
