import re
from io import BytesIO

import openpyxl
import pytest

from attendance.models import RotaEntry
from tests.imports.files import load
from tests.imports.test_upload import ADMIN, BACKEND
from tests.support.attendance import group


def download(client, layout, language="en"):
    return client.get(f"{ADMIN}template/{layout}/{language}/")


@pytest.mark.parametrize(("language", "first_heading"), [("en", "[a-zA-Z]+"), ("zh-hans", "[一-鿿]+")])
def test_it_imports_each_template_whole(client, people, language, first_heading):
    client.force_login(people.hr, BACKEND)
    group("甲班")
    page, created = client.get(f"{ADMIN}add/").text, {}

    for layout in ("groups", "shifts", "roster", "rotaGrid", "flows"):
        assert f"{ADMIN}template/{layout}/{language}/" in page
        file = download(client, layout, language).getvalue()
        result = load(file)
        assert (result["layout"].split("+")[0], result["skipped"], result["error"]) == (layout, [], None)
        assert not any("not read" in note for note in result["notes"])
        assert re.fullmatch(first_heading, openpyxl.load_workbook(BytesIO(file)).active["A1"].value)
        created |= result["created"]

    assert created == {"shifts": 3, "groups": 4, "employees": 2, "departments": 1, "flows": 3}


def test_it_imports_the_grid_once_it_is_filled_in(client, people):
    client.force_login(people.hr, BACKEND)
    workbook = openpyxl.load_workbook(BytesIO(download(client, "rotaGrid").getvalue()))
    sheet = workbook.active
    sheet["E2"] = "free"
    workbook.save(file := BytesIO())

    load(file.getvalue())

    entry = RotaEntry.objects.get(is_free=True)
    assert (entry.employee.code, str(entry.date)) == (sheet["A2"].value, sheet["E1"].value)


def test_it_gives_templates_only_to_hr(client, people):
    people.manager.is_staff = True
    people.manager.save()
    client.force_login(people.manager, BACKEND)
    assert download(client, "rotaGrid").status_code == 403

    client.force_login(people.hr, BACKEND)
    assert [download(client, "rooms").status_code, download(client, "shifts", "fr").status_code] == [404, 404]
