"""Records a release, from a checkout of it: `python -m tests.releases.record CHECKOUT v2`.

The release's own code makes an invented company on each database, with a row in every table that a company fills.
"""

import json
import lzma
import os
import re
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import django

from tests.releases.recordings import FOLDER, QUESTIONS, SECRET_KEY

_FILES = {
    "rota.csv": "employeeId,date,shift\nE10087,2025-04-02,夜班\nE10087,2025-04-03,rest\n",
    "balances.csv": "employeeId,type,year,remaining\nE10086,annual,2025,4.5\n",
    "roster.csv": "employeeId,name,shift,email\nE30001,欧阳雪,中班,xue@example.com\n",
}
_ADMIN_WORK = """
from datetime import date
from django.contrib.auth.models import User
from meetingrooms.feeds import create_feed
from meetingrooms.models import Closure
from meetingrooms.rooms import save_closure
from mcp_endpoint.models import ToolSwitch
from officeportal.company.models import CalendarOverride
from officeportal.company.notation import parse_moment
from officeportal.company.workcalendar import save_override
hr = User.objects.get(username="hr")
create_feed(hr, None)
save_override(hr, CalendarOverride(date=date(2025, 4, 1), is_working=False, name="厂庆"))
save_closure(hr, Closure(start=parse_moment("2025-06-01 09:00"), end=parse_moment("2025-06-02 18:00"), reason="装修"))
ToolSwitch(name="findEmployees", enabled=False).save()
"""


def _use(company):
    """Fills the company, and gives what a later release has to answer."""
    from tests.support.clients.mcp import Caller
    from tests.support.clients.oauth import App, hidden_fields
    from tests.support.people import PASSWORD
    from tests.support.processes import wait_until

    company.home.mkdir()
    (company.home / "demo_password").write_text(PASSWORD)
    company.run("load_demo", "--employees", 9)
    for name, text in _FILES.items():
        (company.home / name).write_text(text)
        company.run("import_file", company.home / name)
    company.run("shell", "-c", _ADMIN_WORK)
    token = company.bearer("hr")
    with company.serve() as portal:
        hr, app = Caller(portal, headers=token), App(portal, "hr")
        app.connect()
        assert hidden_fields(app.ask())
        day = date.today() + timedelta(days=10)
        series = {"date": str(day), "repeat": "weekly", "repeatUntil": str(day + timedelta(days=28)), "private": True}
        hr.call("bookMeetingRoom", roomId="A301", startTime="19:00", endTime="20:00", **series)["structuredContent"]
        hr.call("closeMonth", month="2025-03")["structuredContent"]
        chat = {}
        for message in ("帮我查下 E10086 2025-03 的考勤", f"订A101，{day} 19:00到20:00"):
            answer = app.browser.post("/api/assistant/chat", json=chat | {"message": message}, headers=token).json()
            chat = {"conversationId": answer["conversationId"]}
        assert answer["pending"]
        answers = [hr.call(tool, **arguments)["structuredContent"] for tool, arguments in QUESTIONS]
        wait_until(lambda: len(company.rows("mcp_endpoint.ToolCall")) > len(QUESTIONS) + 2)
    # It names the machine.
    company.execute("UPDATE assistant_turn SET worker = ''")
    rows = company.rows()
    return {"token": token, "url": portal.url, "conversation": chat["conversationId"], "answers": answers, "rows": rows}


def record(checkout, folder, scratch):
    from tests.support.companies import Company
    from tests.support.servers import PostgresServer, dump_postgres

    def keep(name, content):
        (folder / f"{name}.xz").write_bytes(lzma.compress(content))

    folder.mkdir()
    with PostgresServer() as server:
        for engine, url in (("sqlite", ""), ("postgresql", server.url)):
            company = Company(scratch / engine, url, checkout=checkout, SECRET_KEY=SECRET_KEY)
            keep(f"{engine}.json", json.dumps(_use(company), ensure_ascii=False).encode())
            company.run("backup", scratch / "backup")
            keep(f"{engine}.backup", (scratch / "backup").read_bytes())
        # An older psql does not know these two commands.
        keep("postgresql.database", re.sub(rb"(?m)^\\(?:un)?restrict .*", b"", dump_postgres(url)))
    company = Company(scratch / "sqlite", checkout=checkout)
    # The last connection to close folds the write-ahead log into the file.
    company.run("shell", "-c", f"from tests.releases import surface; surface.write({str(folder / 'surface.json')!r})")
    company.run("shell", "-c", f"from tests.releases import days; days.write({str(folder / 'days.json.xz')!r})")
    assert not (company.home / "officeportal.sqlite3-wal").exists()
    keep("sqlite.database", (company.home / "officeportal.sqlite3").read_bytes())


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(sys.argv[1]).resolve(), FOLDER / sys.argv[2], Path(scratch))
