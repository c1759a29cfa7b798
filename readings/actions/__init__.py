from .claims import change_claim, claim_paper, withdraw_claim
from .details import Details, PaperSource, usual_reading
from .doubts import Caller, DoubtError
from .readings import (
    announce_reading,
    cancel_reading,
    change_reading,
    choose_paper,
    delete_reading,
    give_up_reading,
    next_to_announce,
    plan_reading,
    restore_reading,
    take_reading,
)

__all__ = [
    "Caller",
    "Details",
    "DoubtError",
    "PaperSource",
    "announce_reading",
    "cancel_reading",
    "change_claim",
    "change_reading",
    "choose_paper",
    "claim_paper",
    "delete_reading",
    "give_up_reading",
    "next_to_announce",
    "plan_reading",
    "restore_reading",
    "take_reading",
    "usual_reading",
    "withdraw_claim",
]
