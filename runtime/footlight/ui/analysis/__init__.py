"""What a canvas costs, and what would make it cheaper. Nothing here knows of widgets."""

from footlight.errors import counted
from footlight.ui.analysis.activity import Activity, Cause
from footlight.ui.analysis.advice import Advice, advise
from footlight.ui.analysis.dialect import Dialect
from footlight.ui.analysis.explaining import explain, listed, texture_order_range
from footlight.ui.analysis.hidden import reveal
from footlight.ui.analysis.off_plane import OffPlane
from footlight.ui.analysis.proposals import LARGEST_PACKED, Proposal
from footlight.ui.analysis.readers import Subject, read_objects, read_subject
from footlight.ui.analysis.steps import Fixer, Pack, Remove, Set

__all__ = [
    "LARGEST_PACKED",
    "Activity",
    "Advice",
    "Cause",
    "Dialect",
    "Fixer",
    "OffPlane",
    "Pack",
    "Proposal",
    "Remove",
    "Set",
    "Subject",
    "advise",
    "counted",
    "explain",
    "listed",
    "read_objects",
    "read_subject",
    "reveal",
    "texture_order_range",
]
