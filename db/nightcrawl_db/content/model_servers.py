"""What a run has learnt of its model's server."""

from typing import NamedTuple

from sqlalchemy import bindparam, insert, select, update

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.schema import model_servers


class Server(NamedTuple):
    traits: str = "{}"
    trying_query_id: int | None = None  # while this question tries the server, no other begins


_OF_RUN = model_servers.c.run_id == bindparam("of_run")
_READ = select(*model_servers.c[Server._fields]).where(_OF_RUN)


def get(tx: Transaction, run_id: int) -> Server:
    return Server(*tx.row(_READ, of_run=run_id) or ())


def save(tx: Transaction, run_id: int, learnt: Server) -> None:
    if not tx.run(update(model_servers).where(_OF_RUN), of_run=run_id, **learnt._asdict()):
        tx.run(insert(model_servers), run_id=run_id, **learnt._asdict())
