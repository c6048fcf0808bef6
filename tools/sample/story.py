"""How the sample came to be. All of it is invented: no agent or person said any of this."""

from tools.sample.workbench import ClaudeCode, Codex, Workbench

BRANCH = "late-fees"

_README = """\
# Invoices

> **This is a sample.** `tools/demo` invented this project and the sessions that wrote it.

A small library that adds up an invoice. To see what monotrunk is for, open
[invoice.py](invoice.py), choose **Blame**, and click a prompt.

```python
invoice = Invoice("DE", [Item("Paper", Decimal("4.50"), quantity=10)])
invoice.total()  # Decimal("53.55")
```

| File | Holds |
|---|---|
| `invoice.py` | Items, discounts and totals |
| `tax.py` | The rate of each country |
"""

_INVOICE = '''\
"""Adds up an invoice."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Item:
    name: str
    price: Decimal
    quantity: int = 1
'''

_TOTALS = """

@dataclass
class Invoice:
    country: str
    items: list[Item]

    def net(self) -> Decimal:
        return sum((item.price * item.quantity for item in self.items), Decimal(0))

    def total(self) -> Decimal:
        return self.net() + self.tax()

    def tax(self) -> Decimal:
        return self.net() * rate_of(self.country)
"""

_TAX = '''\
"""Value-added tax, by the customer's country."""

from decimal import Decimal

RATES = {
    "DE": Decimal("0.19"),
    "FR": Decimal("0.20"),
    "NL": Decimal("0.21"),
}


def rate_of(country: str) -> Decimal:
    if country not in RATES:
        raise ValueError(f"no tax rate for {country!r}")
    return RATES[country]
'''

_ROUNDED = """\
        # Rounded once, on the sum. Rounding each item drifts by a cent on long invoices.
        exact = self.net() * rate_of(self.country)
        return exact.quantize(Decimal("0.01"), rounding=ROUND_HALF_UP)
"""

_DISCOUNT = '''
    def amount(self) -> Decimal:
        """Ten percent off from a hundred units, and twenty from a thousand."""
        full_price = self.price * self.quantity
        if self.quantity >= 1000:
            return full_price * Decimal("0.80")
        if self.quantity >= 100:
            return full_price * Decimal("0.90")
        return full_price
'''

_TESTS = """\
from decimal import Decimal

from invoice import Invoice, Item


def test_tax_is_added_to_the_net_amount():
    invoice = Invoice("DE", [Item("Paper", Decimal("4.50"), quantity=10)])
    assert invoice.total() == Decimal("53.55")
"""

_ROUNDING_TEST = """

def test_half_a_cent_of_tax_rounds_up():
    invoice = Invoice("DE", [Item("Stamp", Decimal("1.50"))])
    assert invoice.tax() == Decimal("0.29")
"""

_EXPORT = '''\
"""Invoices as the accountants' spreadsheet wants them."""

import csv
from typing import TextIO

from invoice import Invoice


def write_csv(invoices: list[Invoice], file: TextIO) -> None:
    writer = csv.writer(file, delimiter=";")
    writer.writerow(["country", "net", "tax", "total"])
    for invoice in invoices:
        writer.writerow([invoice.country, invoice.net(), invoice.tax(), invoice.total()])
'''

_LATE_FEE = '''
    def late_fee(self, days_overdue: int) -> Decimal:
        """One percent for each month begun, and never more than ten."""
        months = max(-(-days_overdue // 30), 0)
        fee = self.total() * min(months, 10) / 100
        return fee.quantize(Decimal("0.01"), rounding=ROUND_HALF_UP)
'''


def tell(bench: Workbench) -> None:
    """Leaves `main`, and `BRANCH` one commit ahead of it."""
    bench.go_back(days=26)
    bench.change("README.md", "", _README)
    bench.change("invoice.py", "", _INVOICE)
    bench.commit("Start the invoices library")
    _totals(bench)
    _discounts(bench)
    _export(bench)
    bench.git("switch", "--quiet", "--create", BRANCH)
    _late_fees(bench)


def _totals(bench: Workbench) -> None:
    bench.go_back(days=19)
    agent = ClaudeCode(bench, "totals and tax")
    agent.ask("Add an Invoice that totals its items and adds VAT for the customer's country.")
    agent.read("invoice.py")
    agent.reply("I'll keep the rates in a module of their own, since they change by law.")
    agent.edit("tax.py", "", _TAX)
    agent.edit("invoice.py", "import Decimal\n", "import Decimal\n\nfrom tax import rate_of\n")
    agent.edit("invoice.py", "", _TOTALS)
    agent.edit("tests/test_invoice.py", "", _TESTS)
    agent.run("pytest -q", "1 passed in 0.02s")
    agent.reply(
        "`Invoice` now has three sums:\n\n- `net()` adds up the items\n"
        "- `tax()` applies the country's rate\n- `total()` is both\n\n"
        "An unknown country raises `ValueError`, so that nothing is billed without tax."
    )
    bench.commit("Total an invoice, with tax by country")

    agent.ask("Finance says our tax is sometimes a cent off theirs. They round half up, once.")
    agent.edit("tests/test_invoice.py", "", _ROUNDING_TEST)
    failure = "E   assert Decimal('0.2850') == Decimal('0.29')\n1 failed, 1 passed in 0.03s"
    agent.run("pytest -q", f"Exit code 1\n{failure}", fails=True)
    agent.reply("That reproduces it: the tax is never rounded, so whoever prints it decides.")
    agent.edit("invoice.py", "import Decimal\n", "import ROUND_HALF_UP, Decimal\n")
    agent.edit("invoice.py", "        return self.net() * rate_of(self.country)\n", _ROUNDED)
    agent.run("pytest -q", "2 passed in 0.02s")
    agent.reply("The tax is now rounded **half up**, once, on the whole invoice.")
    bench.commit("Round tax half up, once\n\nFinance's ledger does the same.")


def _discounts(bench: Workbench) -> None:
    bench.go_back(days=11)
    agent = Codex(bench, "volume discounts")
    agent.ask("Give volume discounts: 10% from 100 units of an item, 20% from 1,000.")
    agent.reply("The discount belongs to an item, and comes off before tax.")
    agent.edit("invoice.py", "    quantity: int = 1\n", f"    quantity: int = 1\n{_DISCOUNT}")
    agent.edit("invoice.py", "item.price * item.quantity for", "item.amount() for")
    agent.reply("`Item.amount()` applies the discount, and `Invoice.net()` uses it.")
    bench.commit("Give volume discounts")

    bench.go_back(days=9)
    bench.change("tax.py", '    "NL"', '    "IE": Decimal("0.23"),\n    "NL"')
    bench.commit("Add Ireland's rate")


def _export(bench: Workbench) -> None:
    bench.go_back(days=3)
    agent = ClaudeCode(bench, "export for the accountants")
    agent.ask("The accountants want a CSV of all invoices. Their spreadsheet expects semicolons.")
    task = "Write export.py: one row for each invoice, with semicolons between the columns."
    call = agent.call("Agent", description="Write the export", prompt=task)
    helper = ClaudeCode(bench, "write the export", agent)
    helper.ask(task)
    helper.read("invoice.py")
    helper.edit("export.py", "", _EXPORT)
    helper.reply("`write_csv` is in `export.py`.")
    agent.answer(call, "`write_csv` is in `export.py`.")
    agent.run("pytest -q", "2 passed in 0.02s")
    agent.reply("`export.write_csv` writes the country, net amount, tax and total of each invoice.")
    bench.commit("Export invoices as CSV")


def _late_fees(bench: Workbench) -> None:
    bench.go_back(hours=2)
    agent = ClaudeCode(bench, "late fees")
    agent.ask("Charge 1% for each month that an invoice is overdue, capped at 10%.")
    agent.read("invoice.py")
    agent.edit("invoice.py", "", _LATE_FEE)
    agent.reply("A month that has begun counts as a whole one. Say so if it should be by the day.")
    bench.commit("Charge a fee for late payment")
