import io

import pytest
import xlsxwriter

from tedder import TedderError

SALES = "sale,via,amount\n1,7,10\n2,8,20\n3,7,40\n4,9,80\n"
CARRIERS = "code,name\n7,Heron\n8,Stork\n"
CLIENTS = [["client id", "name"], [1, "Ada"], [2, "Bo"], [3, "Cy"]]
ORDERS = [["order id", "client id", "amount"], [11, 1, 5], [12, 1, 7], [13, 3, 9]]


def as_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def links(tedder, table):
    return [(each.field, each.target, each.key, each.basis, each.unmatched) for each in tedder.tables(table)[0].links]


@pytest.fixture
def apart(lexical, write):
    lexical.add(write("a/sales.csv", SALES), write("b/carriers.csv", CARRIERS))
    return lexical


def test_a_link_across_folders_is_shared_outlasts_edits_and_can_be_removed(apart, write):
    apart.link("sales", "via", "carriers")
    apart.rename_field("sales", "via", "sent by")
    apart.add(write("a/sales.csv", SALES + "5,7,100\n"))
    assert links(apart.as_user("bo"), "sales") == [("sent by", "carriers", "code", "user", 1)]
    assert apart.ask("total amount of sales with the carrier Heron").value == 150
    assert not apart.unlink("sales", "sent by").links


@pytest.mark.parametrize(
    ("given", "error"),
    [
        (("sale", "via", "carriers"), "no table 'sale'"),
        (("sales", "way", "carriers"), "no field 'way'"),
        (("carriers", "code", "sales", "via"), "no key"),
        (("sales", "amount", "carriers"), "No value"),
    ],
)
def test_a_wrong_link_is_refused(apart, given, error):
    with pytest.raises(TedderError, match=error):
        apart.link(*given)


def test_a_link_to_a_private_table_is_private(lexical, write):
    lexical.add(write("a/sales.csv", SALES))
    lexical.add(write("b/carriers.csv", CARRIERS), private=True)
    assert lexical.link("sales", "via", "carriers").links
    assert not links(lexical.as_user("bo"), "sales") and not lexical.as_user("bo").files()[0].renames


@pytest.mark.parametrize("way", ["workbook", "upload"])
def test_sheets_and_uploads_are_linked_and_a_found_link_can_be_removed(lexical, write, way):
    if way == "workbook":
        with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
            for name, rows in (("clients", CLIENTS), ("orders", ORDERS)):
                list(map(book.add_worksheet(name).write_row, range(4), [0] * 4, rows))
        lexical.add(write("shop.xlsx", data.getvalue()))
    else:
        lexical.attach("clients.csv", as_csv(CLIENTS).encode())
        lexical.attach("orders.csv", as_csv(ORDERS).encode())
    orders, clients = (next(it for it in lexical.tables() if name in it.id) for name in ("orders", "clients"))
    assert links(lexical, orders.id) == [("client id", clients.id, "client id", "name", 0)]
    assert clients.key == "client id" and lexical.ask("total amount of the orders of Ada").value == 12
    assert not lexical.unlink(orders.id, "client id").links
