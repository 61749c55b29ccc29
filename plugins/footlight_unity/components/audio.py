"""Audio sources and the listener."""

from footlight_unity.converting import Component, Record, converter

_CURVES = ("rolloffCustomCurve", "spreadCustomCurve", "reverbZoneMixCustomCurve")


@converter(81)
def audio_listener(c: Component) -> Record:
    return {"$type": "fl.AudioListener"}


@converter(82, usual={"Priority": "128"}, ignore=(*_CURVES, "DopplerLevel", "rolloffMode"))
def audio_source(c: Component) -> Record:
    blends = [key.number("value") for key in c.items("panLevelCustomCurve.m_Curve")]
    c.ignore("panLevelCustomCurve")
    spatial = bool(blends) and blends[0] >= 0.5
    if any(blends):
        c.assumed("It fades with distance by Footlight's curve." if spatial else "It is all 2D.")
    volume = c.within("m_Volume", 1, least=0, most=1)
    if muted := c.flag("Mute"):
        c.assumed(f"It is muted, so its volume of {volume:g} is 0.")
    clips = c.reference("m_Resource"), c.reference("m_audioClip")
    return {
        "$type": "fl.AudioSource",
        "clip": clips[0] or clips[1],
        "play_on_awake": c.flag("m_PlayOnAwake", True),
        "loop": c.flag("Loop"),
        "volume": 0.0 if muted else volume,
        "pitch": c.within("m_Pitch", 1, least=0, most=4),
        "pan": c.within("Pan2D", 0, least=-1, most=1),
        "spatial": spatial,
        "min_distance": c.within("MinDistance", 1, least=0),
        "max_distance": c.within("MaxDistance", 500, least=0),
    }
