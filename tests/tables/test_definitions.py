import pytest

from tedder import TedderError

LINES = "id,product,status,unit price,quantity\n1,kayak,live,10,2\n2,oar,live,3,5\n3,kayak,void,10,1\n"


@pytest.fixture
def shop(lexical, write):
    lexical.add(write("shop/orders.csv", LINES))
    return lexical


@pytest.mark.parametrize(
    "said",
    [
        "Yield is unit price times quantity.",
        "define yield as unit price * quantity",
        "Yield means quantity times unit price",
        "Remember that our yield is the unit price multiplied by the quantity",
    ],
)
def test_a_definition_is_said_once_and_serves_all_who_see_the_table(shop, said):
    assert shop.ask(said).tool == "definition" and not shop.memory.list(kind="fact")
    answer = shop.as_user("bo").ask("What is the yield of kayaks?")
    assert (answer.value, answer.exact) == (30, True) and 'As defined, "yield" means' in answer.answer


def test_a_kind_of_thing_and_a_term_within_a_term(shop):
    shop.ask("An open order is one whose status is live")
    shop.define("yield", "unit price times quantity")
    shop.define("levy", "yield times 2")
    assert shop.ask("How many open orders are there?").value == 2
    assert shop.ask("total levy of open orders").value == 70


@pytest.mark.parametrize("said", ["My favourite product is kayak", "Joy is health times wealth", "Ada is the product"])
def test_any_other_statement_defines_nothing(shop, said):
    assert shop.ask(said).tool != "definition" and not shop.definitions()


def test_it_outlasts_edits_and_renames_and_can_be_replaced_and_removed(shop, write):
    shop.define("yield", "unit price times quantity")
    shop.rename_field("orders", "product", "article")
    shop.add(write("shop/orders.csv", LINES + "4,oar,live,3,1\n"))
    assert shop.ask("total yield").value == 48
    assert "That replaces" in shop.ask("Yield is unit price plus quantity").answer
    assert [each.meaning for each in shop.tables("orders")[0].definitions] == ["unit price plus quantity"]
    shop.as_user("bo").undefine("Yield")
    assert not shop.definitions() and shop.tables("orders")[0].fields[1].name == "article"
    with pytest.raises(TedderError, match="not defined"):
        shop.undefine("yield")
    with pytest.raises(TedderError, match="wealth"):
        shop.define("joy", "quantity times wealth")


def test_that_of_a_private_table_is_private_and_a_guest_gives_none(shop, write):
    shop.add(write("own/pay.csv", "name,hours,wage\nAda,2,10\nBo,3,20\n"), private=True)
    shop.define("outlay", "hours times wage")
    assert shop.definitions() and not shop.as_user("bo").definitions()
    assert shop.as_user(shop.scope.guest("kit").user).ask("Yield is unit price times quantity").tool != "definition"


def test_the_commands(command, write, no_models):
    command("add", write("shop/orders.csv", LINES))
    command("define", "yield", "unit price times quantity")
    assert command.json("define")[0]["definitions"][0]["term"] == "yield"
    assert "Removed" in command("define", "yield", "--remove").stdout
