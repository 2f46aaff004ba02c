"""Telling an edited copy of an annotation from an independent one."""

from hf_discourse.core.document import Document


class CopyEvidence:
    """Two parses score one relation differently. A copy keeps the score, or drops it in an edit."""

    def __init__(self) -> None:
        self._shares_a_score = self._shares = self._has_edits = False
        self._differs = self._is_independent = False

    @property
    def is_edited_copy(self) -> bool:
        copied = self._shares_a_score or (self._shares and self._has_edits)
        return copied and self._differs and not self._is_independent

    def add(self, a: Document, b: Document) -> bool:
        """Returns whether this document was edited, if one side is a copy."""
        if self._is_independent:
            return False
        first, second = set(a.all_relations), set(b.all_relations)
        shared = first & second
        scores = {(r.connective, r.arg2): r.score for r in first - shared if r.score is not None}
        self._is_independent = any(
            r.score is not None and scores.get((r.connective, r.arg2), r.score) != r.score
            for r in second - shared
        )
        self._has_edits |= any(r.edited for r in first ^ second)
        self._shares |= bool(shared)
        self._shares_a_score |= any(r.score is not None for r in shared)
        self._differs |= first != second
        return first != second
