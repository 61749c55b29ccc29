"""Small Unity projects with UI in them, written as Unity writes them."""

import itertools
import json

import png
import pytest

from footlight_editor.cli import main

SCRIPTS = {
    "Image": "fe87c0e1cc204ed48ad3b37840f39efc",
    "RawImage": "1344c3c82d62a2a41a3576d8abb8e3ea",
    "Text": "5f7201a12d95ffc409449d95f23cf332",
    "TMP": "f4688fdb7df04437aeb418b961361dc5",
    "Button": "4e29b1a8efbd4b44bb3f3716e73f07ff",
    "Slider": "67db9e8f0e2ae9c40bc1e2b64352a6b4",
    "Scrollbar": "2a4db7a114972834c8e4117be1d82ba3",
    "ScrollRect": "1aa08ab6e0800fa44ae55d278d1423e3",
    "Mask": "31a19414c41e5ae4aae2af33fee712f6",
    "Outline": "e19747de3f5aca642ab2be37e372fb86",
    "Shadow": "cfabb0440166ab443bba8876756fdfa9",
    "CanvasScaler": "0cd44c1031e13a943bb63640046fad76",
    "GraphicRaycaster": "dc42784cf147c0c48a680349fa168899",
    "VerticalLayoutGroup": "59f8146938fff824cb5fd77236b75775",
}
CLASSES = {"CanvasRenderer": 222, "Canvas": 223, "CanvasGroup": 225}


def flow(value):
    if isinstance(value, Part):
        return f"{{fileID: {value.id}}}"
    if isinstance(value, tuple):
        value = dict(zip("xyzw", value, strict=False))
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {flow(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    return json.dumps(value) if isinstance(value, str) else str(value)


class Part:
    def __init__(self, unity, class_id, name, **fields):
        self.unity, self.class_id, self.name, self.fields = unity, class_id, name, fields
        self.id = next(unity.ids)
        unity.parts.append(self)

    def add(self, kind, **fields):
        """A component: a class, a script by name or GUID, or a class of UGUI's old DLL by id."""
        if kind in CLASSES:
            made = Part(self.unity, CLASSES[kind], kind, m_GameObject=self, **fields)
        else:
            script = {"fileID": 11500000, "guid": SCRIPTS.get(kind, kind), "type": 3}
            if isinstance(kind, int):
                script |= {"fileID": kind, "guid": "f70555f144d8491a825f0804e09c671c"}
            fields = {"m_GameObject": self, "m_Enabled": 1, "m_Script": script} | fields
            made = Part(self.unity, 114, "MonoBehaviour", **fields)
        self.fields["m_Component"].append({"component": made})
        return made


class Unity:
    def __init__(self, root, capsys):
        self.root, self.capsys = root, capsys
        self.ids, self.parts = itertools.count(100), []
        (root / "Assets").mkdir(parents=True)

    def object(self, name, parent=None, at=(0, 0), size=(100, 100), active=1, **rect):
        owner = Part(self, 1, "GameObject", m_Name=name, m_IsActive=active, m_Component=[])
        father = parent.rect if parent else {"fileID": 0}
        rect |= {"m_AnchoredPosition": at, "m_SizeDelta": size, "m_Father": father}
        owner.rect = Part(self, 224, "RectTransform", m_GameObject=owner, m_Children=[], **rect)
        owner.fields["m_Component"].append({"component": owner.rect})
        if parent:
            parent.rect.fields["m_Children"].append(owner.rect)
        return owner

    def canvas(self):
        """Of 640 by 360, with the values that the screen drives saved as zero."""
        top = self.object("Canvas", size=(0, 0), m_LocalScale=(0, 0, 0), m_Pivot=(0, 0))
        top.add("Canvas", m_RenderMode=0)
        top.add("CanvasScaler", m_UiScaleMode=1, m_ReferenceResolution=(640, 360))
        top.add("GraphicRaycaster")
        return top

    def asset(self, name, meta="", file_id=11400000):
        """A reference to a file that has its .meta file alone."""
        guid = f"{next(self.ids):a>32}"
        text = f"fileFormatVersion: 2\nguid: {guid}\n{meta}"
        (self.root / f"Assets/{name}.meta").write_text(text, "utf-8")
        return {"fileID": file_id, "guid": guid, "type": 3}

    def sprite(self, name, colour=(255, 0, 0), present=True):
        if present:
            png.from_array([list(colour) * 8] * 8, "RGB").save(self.root / f"Assets/{name}.png")
        return self.asset(f"{name}.png", "TextureImporter:\n  spriteMode: 1\n", 21300000)

    def save(self, name="Menu.unity"):
        lines = ["%YAML 1.1", "%TAG !u! tag:unity3d.com,2011:"]
        for part in self.parts:
            lines += [f"--- !u!{part.class_id} &{part.id}", f"{part.name}:"]
            lines += [f"  {key}: {flow(value)}" for key, value in part.fields.items()]
        (self.root / "Assets" / name).write_text("\n".join(lines) + "\n", "utf-8")
        return self.root / "Assets" / name

    def run(self, *words, name="Menu.unity"):
        status = main(["analyze", str(self.save(name)), *map(str, words)])
        return status, *self.capsys.readouterr()

    def analyze(self, *words, name="Menu.unity"):
        status, out, err = self.run("--json", *words, name=name)
        assert (status, err) == (0, "")
        return json.loads(out)


@pytest.fixture
def unity(tmp_path, capsys, qapp):
    return Unity(tmp_path / "Game 游戏", capsys)
