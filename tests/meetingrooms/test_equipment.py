import pytest
from django.utils import translation

from meetingrooms import equipment


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("投影仪、白板；视频会议，白板", ["投影仪", "白板", "视频会议"]),
        ("投影和白板", ["投影", "白板"]),
        ("projector whiteboard", ["projector", "whiteboard"]),
        ("投影 咖啡机", ["投影", "咖啡机"]),
        (
            "Video conference / coffee machine|4K TV\nflip chart",
            ["Video conference", "coffee machine", "4K TV", "flip chart"],
        ),
        (" , ", []),
    ],
)
def test_it_splits_a_list_as_people_type_it(text, items):
    assert equipment.split(text) == items


@pytest.mark.parametrize(
    ("item", "wanted", "serves"),
    [
        ("Projectors", "投影机", True),
        ("激光投影仪", "projector", True),
        ("4K projector", "投影", True),
        ("视频会议系统", "Video conferencing", True),
        ("video", "视频会议设备", True),
        ("电视", "TV", True),
        ("white board", "白板", True),
        ("Coffee machine", "coffee", True),
        ("咖啡机", "咖啡机", True),
        ("microphone", "phone", False),
        ("coffee machine", "空调", False),
        ("whiteboard", "projector", False),
    ],
)
def test_it_matches_by_kind(item, wanted, serves):
    assert equipment.has_all([item], [wanted]) is serves


def test_it_names_known_kinds_in_the_readers_language():
    assert [equipment.label(item) for item in ("投影", "咖啡机")] == ["projector", "咖啡机"]
    with translation.override("zh-hans"):
        assert equipment.label("Projector") == "投影仪"
