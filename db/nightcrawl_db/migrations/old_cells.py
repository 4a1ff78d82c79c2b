"""Part of format 0003: a cell for each query of the earlier runs, and codes in place of stored sentences.

What a model said is copied. Passages were never stored, and ranking a year of them would hold up the upgrade for hours.
So each cell is left as a killed run would leave it, to get its passages when its run is next read.
"""

import json

from sqlalchemy import Connection, text

_REASONS = {
    "The claim is blank": "blank_claim",
    "The quote is blank": "trivial_quote",
    "The quote is too long": "long_quote",
    "The quote is not on": "absent_quote",
    "The quote cuts": "cut_quote",
    "The quote joins": "joined_quote",
    "The address cannot": "bad_address",
    "That URL cannot": "bad_address",
    "The query's filters": "filtered_page",
    "This question's filters": "filtered_page",
    "The page could not be read": "unreadable_page",
    "That page could not be read": "unreadable_page",
    "No page was read at": "unread_page",
    "The model found nothing": "nothing_found",
    "The model gave no value": "wrong_type",
    "The model gave no answer": "out_of_steps",
    "No page was read, and": "no_page",
    "The search kept failing": "search_failed",
    "The call to the model failed (retries_exhausted): ": "call_failed",
    "The call to the model failed": "call_refused",
    "The pages did not fit": "no_room",
    "The model's last reply": "cut_short",
    "The model called no tool": "no_answer",
}

_OPEN = "SELECT id FROM tasks WHERE provider = 'library' AND state IN ('ready', 'waiting', 'sent')"
_LAST_CLAIM = "FROM claims WHERE claims.query_id = cells.query_id ORDER BY step DESC, id LIMIT 1"
_STATEMENTS = (
    # A search of the run's own pages is now a part of working out its cell, and no longer waits in a queue.
    f"UPDATE queries SET search_id = NULL WHERE search_id IN ({_OPEN})",
    f"UPDATE conversations SET waiting_on = NULL WHERE waiting_on IN ({_OPEN})",
    f"DELETE FROM tasks WHERE id IN ({_OPEN})",
    "UPDATE tasks SET request = NULL WHERE provider = 'library'",
    "DELETE FROM queues WHERE provider = 'library'",
    "UPDATE tallies SET tasks = tasks - open, open = 0, first_open = 0 WHERE provider = 'library'",
    """INSERT INTO cells (
        query_id, run_id, "row", label, status, value, quote, url, passages, answer, detail, reused_from, subject,
        basis, stage, version, waiting_on, steps, turn_id, state
    ) SELECT
        q.id, q.run_id, q."row", q.label,
        CASE
            WHEN q.invalid IS NOT NULL THEN 'invalid'
            WHEN c.verdict = 'cited' THEN coalesce(c.status, 'cited')
            WHEN c.verdict IS NOT NULL AND q.covered THEN 'unconfirmed'
            WHEN c.verdict IS NOT NULL THEN 'no_results'
            WHEN c.query_id IS NOT NULL THEN 'pending'
            WHEN q.covered THEN CASE WHEN q.pages > 0 THEN 'no_passage' ELSE 'not_needed' END
            WHEN r.state = 'finished' THEN 'no_results'
            ELSE 'pending'
        END,
        c.value, c.quote, c.url, '[]', c.answer, CASE WHEN q.invalid IS NULL THEN c.detail END, c.reused_from,
        c.subject, c.basis,
        CASE
            WHEN q.invalid IS NOT NULL THEN NULL
            WHEN c.verdict IS NULL AND c.turn_id IS NOT NULL THEN 'model'
            ELSE 'pages'
        END,
        0, CASE WHEN c.verdict IS NULL AND c.turn_id IS NOT NULL THEN c.waiting_on END,
        coalesce(c.steps, 0), c.turn_id, c.state
    FROM queries q JOIN runs r ON r.id = q.run_id LEFT JOIN conversations c ON c.query_id = q.id
    WHERE q.text IS NOT NULL""",
    # Format 0001 had the claims alone.
    f"""UPDATE cells SET quote = (SELECT quote {_LAST_CLAIM}), url = (SELECT url {_LAST_CLAIM})
    WHERE status = 'cited' AND quote IS NULL""",
)
_LAST_REJECTION = (
    "SELECT rejection FROM claims WHERE claims.query_id = cells.query_id AND rejection IS NOT NULL "
    "ORDER BY id DESC LIMIT 1"
)
_DETAILS = text(
    "SELECT query_id, detail FROM cells WHERE query_id > :after AND detail IS NOT NULL ORDER BY 1 LIMIT 5000"
)
_ARCHIVED = text("SELECT id, archived FROM runs WHERE archived IS NOT NULL")


def store_cells(connection: Connection) -> None:
    for statement in _STATEMENTS:
        connection.execute(text(statement))
    for sentence, code in _REASONS.items():
        renaming = text("UPDATE claims SET rejection = :code WHERE rejection LIKE :start")
        connection.execute(renaming, {"code": code, "start": f"{sentence}%"})
    rejected = f"UPDATE cells SET detail = NULL, reason = ({_LAST_REJECTION}) WHERE detail LIKE 'A claim was rejected%'"
    connection.execute(text(rejected))
    after = -1
    while some := connection.execute(_DETAILS, {"after": after}).all():
        coded = [dict(zip(("id", "reason", "detail"), (key, *_coded(said)), strict=True)) for key, said in some]
        connection.execute(text("UPDATE cells SET reason = :reason, detail = :detail WHERE query_id = :id"), coded)
        after = some[-1].query_id
    for run_id, totals in connection.execute(_ARCHIVED).all():
        changed = {"id": run_id, "totals": _archived_totals(totals)}
        connection.execute(text("UPDATE runs SET archived = :totals WHERE id = :id"), changed)


def _coded(sentence: str) -> tuple[str, str | None]:
    """The reason, and what the model's server said."""
    code = next((code for start, code in _REASONS.items() if sentence.startswith(start)), "nothing_found")
    return code, sentence.partition("): ")[2] if code.startswith("call_") else None


def _archived_totals(stored: str) -> str:
    totals = json.loads(stored)
    names = {"read": "passage", "gaps": "no_results"}
    totals["statuses"] = {names.get(name, name): count for name, count in (totals.pop("cells") or {}).items() if count}
    count, why = totals["failed_answers"]
    totals["failed_answers"] = [count, *_coded(why)] if count else []
    return json.dumps(totals)
