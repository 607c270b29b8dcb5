"""The reports that clocks write to a USB stick."""

import csv
from datetime import date, timedelta
from io import StringIO

import pytest

from attendance.closing.closing import close_month
from attendance.models import Punch, Shift
from attendance.punches.storing import delete_punch, save_punch
from officeportal.company import access, staff
from officeportal.company.models import Employee
from tests.imports.files import load, punches, reasons, rota, xlsx
from tests.imports.vendors.clocks import cards, listing, swipes, totals
from tests.support.people import hire

pytestmark = pytest.mark.django_db
PEOPLE = [
    (11, "赵一", "车间", {"2025-03-03": "07:49 12:04 13:24 17:31 17:31", "2025-03-31": "08:03"}),
    (12, "钱二", "车间", {}),
    (15, "孙三", "仓库", {"2025-03-01": "00:20 20:00"}),
]
PUNCHES = [
    *(("11", f"2025-03-03 {clock}") for clock in ("07:49", "12:04", "13:24", "17:31")),
    ("11", "2025-03-31 08:03"),
    ("15", "2025-03-01 00:20"),
    ("15", "2025-03-01 20:00"),
]
each_layout = pytest.mark.parametrize("layout", [listing, swipes, cards])


def as_csv(rows):
    csv.writer(text := StringIO()).writerows(rows)
    return text.getvalue().encode("gbk")


def one(times, number=11, name="赵一", layout=listing):
    return xlsx(记录=layout([(number, name, "车间", {"2025-03-03": times})]))


def stored():
    return list(Employee.objects.values_list("code", "name", "department__path"))


@each_layout
@pytest.mark.parametrize(
    "save",
    [
        lambda rows: xlsx(记录=rows),
        lambda rows: xlsx(记录=[["某公司"], [], *([None, None, *row] for row in rows)]),
        as_csv,
    ],
    ids=["xlsx", "shifted", "csv"],
)
def test_it_reads_people_and_punches_once(layout, save):
    first, again = (load(save(layout(PEOPLE))) for _time in range(2))

    assert (first["layout"], first["skipped"], first["unchanged"], punches()) == ("clockReport", [], 0, PUNCHES)
    assert stored() == [("11", "赵一", "车间"), ("12", "钱二", "车间"), ("15", "孙三", "仓库")]
    assert any("no punch" in note and note.endswith(": 钱二 (12).") for note in first["notes"])
    assert ["has no shifts" in " ".join(each["notes"]) for each in (first, again)] == [True, False]
    assert (again["created"], again["updated"], again["unchanged"]) == ({}, 0, 3 + len(PUNCHES))


@each_layout
@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("2024-02-01", "2024-02-29"),
        ("2025-07-27", "2025-08-02"),
        ("2024-12-26", "2025-01-25"),
        ("2025-02-01", "2025-03-03"),
        ("2025-03-05", "2025-03-05"),
    ],
)
def test_it_dates_the_days_by_the_period(layout, first, last):
    people = [(11, "赵一", "", {first: "08:01", last: "08:01"})]

    load(xlsx(记录=layout(people, (date.fromisoformat(first), date.fromisoformat(last)))))

    assert punches() == sorted({("11", f"{first} 08:01"), ("11", f"{last} 08:01")})


@pytest.mark.parametrize("period", ["2025/03/01 ~ 03/31 (某公司)", "2025年3月1日至2025年3月31日", "20250301-20250331"])
def test_it_reads_a_period_as_clocks_spell_it(period):
    rows = listing(PEOPLE)
    rows[1][1] = period

    load(xlsx(记录=rows))

    assert punches() == PUNCHES


def test_it_refuses_days_that_it_cannot_date():
    undated, other_month, long = listing(PEOPLE), cards(PEOPLE[:1]), listing(PEOPLE)
    undated[1][1], other_month[2][1], long[1][1] = None, "2025-04-01 ~ 2025-04-30", "2025-03-01 ~ 2025-05-31"

    errors = [load(xlsx(记录=rows))["error"] for rows in (undated, other_month, long)]

    causes = ("does not state its period", "2025-04-01 has the wrong one", "one month at a time")
    assert ([cause in error for cause, error in zip(causes, errors, strict=True)], stored()) == ([True] * 3, [])


def test_it_reads_nothing_else_and_trusts_the_list_over_the_cards():
    Shift.objects.create(name="1", hours="08:00-17:00")
    shifts = [["2025-03-01 ~ 2025-03-31 排班信息"], ["姓名", "工号", *range(1, 10)], ["赵一", 11, *[1, 2, 3] * 3]]
    listed = [(f"{number:04}", *rest) for number, *rest in PEOPLE]
    only_card = (21, "李四", "仓库", {"2025-03-04": "08:01"})
    carded = [(15, "孙三", "仓库", {"2025-03-02": "00:20"}), only_card, (None, None, None, {})]

    result = load(xlsx(卡=cards(carded), 排班信息=shifts, 汇总=totals(PEOPLE), 记录=listing(listed)))

    assert punches() == [*((f"00{code}", moment) for code, moment in PUNCHES), ("21", "2025-03-04 08:01")]
    assert (result["skipped"], rota(), Employee.objects.exclude(hire_date=None).count()) == ([], [], 0)
    assert result["notes"][0].endswith("排班信息, 汇总.")


@each_layout
def test_it_puts_a_time_with_a_plus_on_the_next_day(layout):
    load(xlsx(记录=layout([(11, "赵一", "", {"2025-03-31": "18:30 00:43+"})])))

    assert punches() == [("11", "2025-03-31 18:30"), ("11", "2025-04-01 00:43")]


@pytest.mark.parametrize("cell", ["8:03", "08:02:59", "8:03:00 AM", "0.335416", "０８：０３", "1899-12-30 08:03:00"])
def test_it_reads_a_time_as_a_spreadsheet_saves_it(cell):
    rows = cards([(11, "赵一", "", {})])
    rows[7][1] = cell

    load(as_csv(rows))

    assert punches() == [("11", "2025-03-01 08:03")]


def test_it_keeps_seconds_where_a_report_has_them():
    load(one("08:02:59 17:30:12"))

    assert punches() == [("11", "2025-03-03 08:02:59"), ("11", "2025-03-03 17:30:12")]


def test_it_names_each_bad_cell_and_keeps_the_others():
    rows = listing([(11, "赵一", "", {})], (date(2025, 2, 1), date(2025, 2, 28)))
    rows[2].append(29)
    rows[4] = ["08:01", "旷工", "25:61", "08:0112", "#REF!", *[None] * 23, "09:00"]

    skipped = " ".join(row["reason"] for row in load(xlsx(记录=rows))["skipped"])

    assert punches() == [("11", "2025-02-01 08:01")]
    assert [cell for cell in ("B5", "C5", "D5", "E5", "AC5") if f" {cell}" in skipped] == ["C5", "D5", "E5", "AC5"]


@each_layout
def test_it_gives_nobody_the_times_of_a_person_with_no_number(layout):
    result = load(xlsx(记录=layout([PEOPLE[0], (None, *PEOPLE[2][1:])])))

    assert (punches(), list(reasons(result).values())) == (
        PUNCHES[:5],
        ["The number (工号) of “孙三” is missing or damaged."],
    )


def test_it_matches_a_clock_number_before_an_id_and_overwrites_nothing():
    hire("11", "王五", "销售部")
    hire("E1", "赵壹", "研发部", clock_id="11")
    hire("E2", "孙三", "制造中心/仓库", clock_id="15")
    before = stored()

    result = load(xlsx(记录=listing([PEOPLE[0], PEOPLE[2]])))

    assert ({code for code, _moment in punches()}, stored()) == ({"E1", "E2"}, before)
    assert [line.partition(":")[0] for line in result["differences"]] == ["赵壹 (E1), name", "赵壹 (E1), department"]
    assert result["notes"][0].endswith(": 赵一 (11) → 赵壹 (E1).")


def test_it_skips_a_number_that_is_one_persons_id_beside_anothers_name():
    hire("11", "王五")
    hire("E1", "赵一")

    result = load(xlsx(记录=listing(PEOPLE)))

    assert {code for code, _moment in punches()} == {"15"}
    assert "is the ID of 王五 (11), but the report has the name of 赵一 (E1)" in reasons(result)[5]


def test_it_gives_one_number_to_one_person():
    result = load(xlsx(记录=listing([PEOPLE[0], (11, *PEOPLE[2][1:])])))

    assert (punches(), reasons(result)) == (PUNCHES[:5], {7: "The report gives the number 11 to both 孙三 and 赵一."})


def test_it_names_someone_who_was_known_by_number_and_warns_of_a_namesake():
    load("11\t2025-02-03 08:00:00\t1\t0\t1\t0", create_missing=True)
    hire("E3", "孙三")

    result = load(xlsx(记录=listing(PEOPLE)))

    assert stored()[0] == ("11", "赵一", "车间")
    assert "the same name is stored: 孙三 (15)" in result["notes"][0]


def test_it_follows_a_changed_id_and_brings_back_nobody_who_was_deleted():
    load(report := xlsx(记录=listing(PEOPLE)))
    Employee.objects.get(code="12").delete()
    zhao = Employee.objects.get(code="11")
    zhao.code = "E1"
    staff.save_employee(access.operator(), zhao)

    result = load(report)

    assert (result["created"], result["skipped"], [row[0] for row in stored()]) == ({}, [], ["15", "E1"])


def log(*times):
    return "\n".join(f"11\t2025-03-03 {time}\t1\t0\t1\t0" for time in times)


def test_it_doubles_no_punch_that_is_stored_with_its_seconds():
    load(log("08:02:37", "17:30:59"), create_missing=True)
    delete_punch(access.operator(), Punch.objects.latest("time"))

    result = load(one("08:02 12:00 17:30"))

    assert punches() == [("11", "2025-03-03 08:02:37"), ("11", "2025-03-03 12:00")]
    assert "17:30 was deleted" in result["differences"][0]


def test_a_punch_that_hr_removed_does_not_come_back_with_its_seconds():
    load(one("08:02 17:30"))
    first, last = Punch.objects.order_by("time")
    delete_punch(access.operator(), first)
    last.time -= timedelta(hours=1)
    save_punch(access.operator(), last)

    result = load(log("08:02:37", "08:03:00", "17:30:59"))

    assert punches() == [("11", "2025-03-03 08:03"), ("11", "2025-03-03 16:30")]
    assert ["08:02 was deleted" in result["differences"][0], "corrected" in result["differences"][1]] == [True, True]


def test_a_punch_that_hr_entered_and_deleted_does_not_keep_out_the_real_one():
    load(one("17:30"))
    real = Punch.objects.get()
    entered = Punch(employee=real.employee, time=real.time - timedelta(hours=9))
    save_punch(access.operator(), entered)
    delete_punch(access.operator(), entered)

    load(log("08:30:37"))

    assert punches() == [("11", "2025-03-03 08:30:37"), ("11", "2025-03-03 17:30")]


def test_it_leaves_a_closed_month_and_stores_nothing_in_a_dry_run():
    assert (load(one("08:02"), dry_run=True)["created"]["punches"], stored()) == (1, [])
    hire("11", "赵一")
    close_month(access.operator(), date(2025, 3, 1))

    assert ("closed" in reasons(load(one("08:02")))[5], punches()) == (True, [])


@pytest.mark.parametrize(
    ("content", "layout"),
    [
        ("2025-03-01 ~ 2025-03-31\n工号,卡号,姓名,时间\n11,12,赵一,2025-03-03 08:00", "punches"),
        ("编号: 7\n2025年3月排班表\n姓名,日期,\n,1,2\n赵一,08:00-17:00,休", "rotaGrid"),
        ("2025年3月排班表\n姓名,工号,1,2\n赵一,11,08:00-17:00,休", "rotaGrid"),
        ("编号: 7,2025-03-01 ~ 2025-03-31\n姓名,日期,上午,\n,,上班,下班\n赵一,1,08:00,12:00\n钱二,2,08:00,12:00", None),
    ],
)
def test_it_takes_no_table_for_a_report(content, layout):
    hire("11", "赵一")

    assert load(content)["layout"] == layout
