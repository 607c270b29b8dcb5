"""Equipment is free text. Common kinds are known by their Chinese and English names."""

import re
from collections.abc import Iterable
from functools import lru_cache

from django.utils.translation import pgettext_lazy

from officeportal.core.notation import plain

_KINDS = [
    (pgettext_lazy("equipment", "projector"), "projector projection beamer 投影 投影仪 投影机 投影幕"),
    (pgettext_lazy("equipment", "whiteboard"), "whiteboard smartboard 白板 电子白板 智能白板 写字板"),
    (
        pgettext_lazy("equipment", "video"),
        "video videoconference videoconferencing videocall videomeeting vc 视频 视频会议 视讯 视讯会议 远程会议",
    ),
    (
        pgettext_lazy("equipment", "screen"),
        "screen tv television display monitor 电视 电视机 显示器 显示屏 屏幕 大屏 大屏幕",
    ),
    (
        pgettext_lazy("equipment", "phone"),
        "phone telephone speakerphone conferencephone 电话 电话机 电话会议 会议电话 八爪鱼",
    ),
    (pgettext_lazy("equipment", "microphone"), "microphone mic 麦克风 话筒"),
    (pgettext_lazy("equipment", "speakers"), "speaker audio sound 音响 音箱 扬声器"),
    (pgettext_lazy("equipment", "camera"), "camera webcam 摄像头 摄像机"),
    (pgettext_lazy("equipment", "computer"), "computer pc 电脑 计算机"),
    (pgettext_lazy("equipment", "air conditioning"), "airconditioning airconditioner aircon ac 空调"),
    (pgettext_lazy("equipment", "Wi-Fi"), "wifi wlan 无线网 无线网络"),
    (pgettext_lazy("equipment", "flip chart"), "flipchart 翻页板 挂纸板"),
]
_NAMES = {name: index for index, (_label, names) in enumerate(_KINDS) for name in names.split()}


def known_names() -> list[tuple[str, ...]]:
    """For each known kind, all that it is called."""
    return [tuple(names.split()) for _label, names in _KINDS]


@lru_cache(maxsize=1024)
def _kind(item: str) -> int | str:
    """A known kind's place in the table, or else the item without its case, spacing and plural."""
    name = re.sub(r"[\s_-]|(?<=.)(?:设备|系统|终端|equipment|system)s?$", "", item.casefold()).removesuffix("s")
    return _NAMES.get(name, name)


def split(text: str) -> list[str]:
    """The items of a list as people type it. Spaces part items too, if all are known or all are Chinese."""
    items = []
    for part in filter(None, map(str.strip, re.split(r"[,;、/|+和]| and ", plain(text.replace("\n", ","))))):
        words = part.split()
        several = isinstance(_kind(part), str) and all(
            isinstance(_kind(word), int) or not word.isascii() for word in words
        )
        items += words if several else [part]
    return list(dict.fromkeys(items))


def label(item: str) -> str:
    """A known kind in the reader's language, and anything else as it was typed."""
    kind = _kind(item)
    return str(_KINDS[kind][0]) if isinstance(kind, int) else item


def _mentions(item: str, name: str) -> bool:
    return bool(re.search(rf"(?<![a-z]){re.escape(name)}s?(?![a-z])", item)) if name.isascii() else name in item


def _serves(item: str, wanted: str) -> bool:
    kind = _kind(wanted)
    if isinstance(_kind(item), int) and isinstance(kind, int):
        return _kind(item) == kind
    # A longer description serves too: “4K projector” and “激光投影仪” are projectors.
    names = _KINDS[kind][1].split() if isinstance(kind, int) else [wanted.casefold()]
    return _kind(item) == kind or any(_mentions(item.casefold(), name) for name in names)


def has_all(items: list[str], wanted: Iterable[str]) -> bool:
    return all(any(_serves(item, each) for item in items) for each in wanted)
