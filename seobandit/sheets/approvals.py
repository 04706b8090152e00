"""Which columns of a plan say whether a row may start, and which answers let it."""

from seobandit.sheets.table import key, words

APPROVED = set(words("approved approve freigegeben genehmigt approuvé approuvée validé validée aprobado aprobada"))
APPROVAL = APPROVED | set(words("approval signoff freigabe genehmigung validation approbation aprobación"))
APPROVAL_PHRASES = ("signoff", "signedoff", "golive", "clientok", "okclient", "kundeok", "okkunde")
STATUS = set(words("status decision statut estado entscheidung"))
NOT_A_DECISION = set(words("date datum on at am notes comments reason description text"))
YES = APPROVED | set(words("yes y true 1 x ok okay ja wahr oui vrai sí sim"))
NO = set(words("no n false 0 pending nein non"))
TICKS = set("✓✔✅☑👍")
VETO = set(words("rejected reject declined unapproved abgelehnt refusé refusée rejeté rejetée rechazado rechazada"))
HALT = set(words("no hold cancelled canceled skip nein non"))
NOT_YET = set(words("not needs need awaiting pending"))
DECISIONS = APPROVAL | VETO


def is_a_veto(header: str) -> bool:
    """True of "Rejected?" and "Needs approval"."""
    said = set(words(header))
    asks_for_approval = said & APPROVAL and said & NOT_YET
    return bool(said & VETO or asks_for_approval) and not said & NOT_A_DECISION


def holds_approvals(header: str, cells: list[str]) -> bool:
    said = set(words(header))
    names_an_approval = said & APPROVAL or any(phrase in key(header) for phrase in APPROVAL_PHRASES)
    if not names_an_approval:
        return is_a_status(header) and _has_any(cells, DECISIONS)
    # "Approved by client" holds a yes or a no, and "Approved by" a name.
    holds_names = "by" in said and cells and not _has_any(cells, YES | NO | DECISIONS)
    return not holds_names and not said & NOT_A_DECISION


def _has_any(cells: list[str], answers: set[str]) -> bool:
    return any(word in answers for cell in cells for word in words(cell))


def is_a_status(header: str) -> bool:
    return bool(STATUS & set(words(header)))


def turns_down(status: str) -> bool:
    """True of "Rejected", "Not approved", "On hold" and "Do not use", but not of a crawler's "No Response"."""
    said = set(words(status))
    is_unapproved = said & APPROVAL and not says_yes(status)
    is_halted = said and said <= HALT | {"on"}
    return bool(said & VETO or is_unapproved or is_halted or key(status).startswith(("donot", "dont")))


def says_yes(cell: str) -> bool:
    """Only a plain yes: "yes, but change the price" and "ok?" are none."""
    said = set(words(cell))
    if "?" in cell:
        return False
    return said <= YES if said else bool(TICKS & set(cell))
