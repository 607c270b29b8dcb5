"""/attendance/rules/: the rules that hold for one person."""

from mcp_endpoint.tools.rules import get_attendance_rules
from officeportal.pages.context import PageContext, page_view


@page_view("pages/attendance/rules.html")
def index(page: PageContext) -> None:
    if (employee := page.asked("employee")) or page.employee or not page.has_team:
        page.show(result=get_attendance_rules(page.actor, employee or None))
