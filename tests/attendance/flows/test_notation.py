import pytest
from django.utils import translation

from attendance.flows.notation import ROLES, FlowNames, read_cc, read_steps
from attendance.models import ApprovalFlow
from tests.attendance.helpers import refused
from tests.support.people import hire

pytestmark = pytest.mark.any_database


def test_it_reads_steps_as_people_type_them(people):
    for text in (
        "manager > manager2 > hr > E10087",
        "Manager->MANAGER 2 => HR >> e10087 >",
        "直属主管＞二级主管＞人事＞李四",
        "主管 → 上上级 → 人事部 → 李四（Ｅ１００８７）",
        "上级\n第2级主管\nｈｒ ➡️ 李四",
    ):
        assert read_steps(text) == ["manager", "manager2", "hr", people.li.employee.pk], text
    for text in ("E10086|E10087", "张三｜李四", "张三、E10087", "E10086，李四;"):
        assert read_cc(text) == [people.zhang.employee.pk, people.li.employee.pk], text


def test_it_refuses_what_it_would_have_to_guess(people):
    hire("E9", "李四", "销售部")
    for text, cause in {
        "manager > 李四": "More than one person is called “李四”",
        "manager > E404": "“E404” is not a step",
        "manager | hr": "steps are parted by >",
        "manager0": "not a step",
        "manager11": "not a step",
        "张三 (E10087)": r"has the ID of 李四 \(E10087\)",
    }.items():
        with refused(cause):
            read_steps(text)
    with refused("Only named people"):
        read_cc("E10086|hr")


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_it_reads_back_what_it_writes(db, language):
    keys = [hire(*each).employee.pk for each in (("hr", "何然"), ("manager", "主管"), ("E7", "Smith, John"))]
    flow = ApprovalFlow(steps=[*ROLES, *keys], cc=keys)
    names = FlowNames([flow])

    with translation.override(language):
        assert (read_steps(names.steps(flow.steps)), read_cc(names.cc(keys))) == (flow.steps, keys)
    assert read_steps("hr > 何然 (hr) > 何然") == ["hr", keys[0], keys[0]]
