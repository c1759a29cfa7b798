from .absences import Absence, Extension
from .claims import Claim
from .readings import FocusPaper, Reading, ReadingQuerySet, SwapOffer, may_add_readings

__all__ = [
    "Absence",
    "Claim",
    "Extension",
    "FocusPaper",
    "Reading",
    "ReadingQuerySet",
    "SwapOffer",
    "may_add_readings",
]
