"""What all runs together have spent, or may have spent: on each UTC day, and under each named cap."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import bindparam, select, text

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.schema import shared_costs

_READ = select(shared_costs.c.cost).where(shared_costs.c.name == bindparam("name"))
_ADD = text(
    "INSERT INTO shared_costs (name, cost) VALUES (:name, :cost) "
    "ON CONFLICT (name) DO UPDATE SET cost = shared_costs.cost + excluded.cost"
)


class SharedCosts:
    """One worker's view in one transaction. Its calls count towards their day and its named caps."""

    def __init__(self, tx: Transaction, currency: str, cap_names: Sequence[str] = ()) -> None:
        self._tx, self._currency, self._cap_names = tx, currency, cap_names
        self._stored: dict[str, int] = {}
        self._added: Counter[str] = Counter()

    def day(self, at: float) -> str:
        return f"day {int(at // 86400)} {self._currency}"

    def spent(self, name: str) -> int:
        if name not in self._stored:
            self._stored[name] = self._tx.value(_READ, name=name) or 0
        return self._stored[name] + self._added[name]

    def add(self, cost: int, at: float) -> None:
        if cost:
            for name in (self.day(at), *self._cap_names):
                self._added[name] += cost

    def save(self) -> None:
        self._tx.each(_ADD, [{"name": name, "cost": cost} for name, cost in self._added.items() if cost])
        self._stored.clear()
        self._added.clear()
