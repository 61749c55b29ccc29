"""What a canvas costs, and what would make it cheaper. Nothing here knows of widgets."""

from footlight.ui.analysis.activity import Activity, Cause
from footlight.ui.analysis.advice import Advice, advise
from footlight.ui.analysis.explaining import explain, texture_order_range
from footlight.ui.analysis.readers import Subject, read_subject, register_reader
from footlight.ui.analysis.steps import Fixer

__all__ = [
    "Activity",
    "Advice",
    "Cause",
    "Fixer",
    "Subject",
    "advise",
    "explain",
    "read_subject",
    "register_reader",
    "texture_order_range",
]
