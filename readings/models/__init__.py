from .absences import Absence, Extension
from .claims import Claim
from .readings import FocusPaper, Reading, ReadingQuerySet, SwapOffer, may_add_readings
from .record import Completion, SettledDuty

__all__ = [
    "Absence",
    "Claim",
    "Completion",
    "Extension",
    "FocusPaper",
    "Reading",
    "ReadingQuerySet",
    "SettledDuty",
    "SwapOffer",
    "may_add_readings",
]
