"""The cell that the model's work comes to. Every status that a model can give is decided here."""

from dataclasses import replace

from nightcrawl.cells.answers.judge import Judgement
from nightcrawl.cells.answers.reading import Reading
from nightcrawl.cells.answers.sources import Sources
from nightcrawl.cells.answers.unchanged import Basis, subject_of
from nightcrawl.cells.checks.value import is_same, is_stated
from nightcrawl.job import AnswerRules, ValueKind
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.enums import CellStatus, Reason, Stage


class Outcome:
    def __init__(self, sources: Sources, reading: Reading, rules: AnswerRules) -> None:
        self._sources, self._reading, self._rules = sources, reading, rules

    def failed(self, reason: Reason, detail: str | None = None, *, has_cited: bool = False) -> Cell:
        """It has no basis, so it is not kept for a later run."""
        sources, read = self._sources, self._sources.read()
        cell = sources.cell if sources.cell.passages else sources.with_passages(read)[0]
        status = sources.without_value(is_read=bool(read or has_cited or self._reading.texts))
        return replace(cell, stage=None, status=status, reason=reason, detail=detail, basis=None, subject=None)

    def ended(self, judged: Judgement, basis: Basis, earlier: Cell | None = None) -> Cell:
        """If a value is still to be read again, the cell stays at the model's stage, as `doubtful`."""
        cell = self.failed(judged.why_not, has_cited=bool(judged.cited))
        cell = replace(cell, basis=basis.to_json(), subject=subject_of(self._sources, self._rules))
        if earlier and (paid_by := earlier.reused_from or earlier.run_id) != cell.run_id:
            cell = replace(cell, reused_from=paid_by)
        if answer := judged.answer:
            cell = replace(cell, answer=answer.text, value=answer.value, quote=answer.quote, url=answer.url)
            if earlier and (earlier.second_value or earlier.reason is Reason.NOT_IN_QUOTE):
                return self.read_again(cell, earlier.second_value)
            return replace(self.read_once(cell), stage=Stage.MODEL) if self._rules.verify else self._confirmed(cell)
        if judged.why_not is not Reason.NOTHING_FOUND or not (self._rules.read_chars and self._reading.texts):
            return cell
        why = self._reading.why_partial(is_whole=basis.is_whole)
        return replace(cell, reason=why) if why else replace(cell, status=CellStatus.NOT_STATED)

    def read_once(self, cell: Cell, detail: str | None = None) -> Cell:
        return replace(cell, stage=None, status=CellStatus.DOUBTFUL, reason=Reason.READ_ONCE, detail=detail)

    def read_again(self, cell: Cell, second: str | None) -> Cell:
        cell, sources = replace(self.read_once(cell), second_value=second), self._sources
        if second and is_same(cell.value or "", second, sources.wanted, sources.question):
            return self._confirmed(cell)
        return replace(cell, reason=Reason.OTHER_VALUE if second else Reason.NOT_IN_QUOTE)

    def _confirmed(self, cell: Cell) -> Cell:
        kind = self._sources.wanted.kind
        if kind is ValueKind.LIST:
            why = self._reading.why_partial(is_whole=Basis.from_json(cell.basis or "").is_whole)
            return replace(cell, status=CellStatus.DOUBTFUL if why else CellStatus.CITED, reason=why)
        is_cited = kind is ValueKind.BOOLEAN or is_stated(cell.value or "", kind, cell.quote or "")
        return replace(cell, status=CellStatus.CITED if is_cited else CellStatus.INFERRED, reason=None)
