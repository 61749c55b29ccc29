"""UGUI and TextMeshPro: their converters, and the analysis of a Unity file's batches."""
