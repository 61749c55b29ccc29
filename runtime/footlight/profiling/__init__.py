"""The profiler: what each frame costs in time, allocations and garbage collections."""

from footlight.profiling.collector import Collector, CollectorSettings
from footlight.profiling.frames import Frame, History, MarkerTotals
from footlight.profiling.markers import CATEGORIES, marker
from footlight.profiling.profiler import Profiler
from footlight.profiling.scopes import profile, profile_count

__all__ = [
    "CATEGORIES",
    "Collector",
    "CollectorSettings",
    "Frame",
    "History",
    "MarkerTotals",
    "Profiler",
    "marker",
    "profile",
    "profile_count",
]
