"""The folders that `record` has made, one for each release."""

import json
import lzma
from pathlib import Path

FOLDER = Path(__file__).parent
RELEASES = sorted(path.parent.name for path in FOLDER.glob("v*/surface.json"))
SECRET_KEY = "the-key-of-an-invented-company-" * 2
# Asked of a release by HR, and again of today's code on that release's data.
QUESTIONS = [
    ("attendanceReport", {"month": "2025-03"}),
    ("checkAttendance", {"employeeId": "E10086", "month": "2025-03"}),
    ("listAttendanceDays", {"employeeId": "E10086", "startDate": "2025-03-10", "endDate": "2025-03-16"}),
    ("listAttendanceDays", {"employeeId": "E10087", "startDate": "2025-04-01", "endDate": "2025-04-03"}),
    ("listRequests", {"everyone": True, "month": "2025-03"}),
    ("getLeaveBalance", {"employeeId": "E10086", "year": 2025}),
    ("roomUsageReport", {"month": "2025-03"}),
]


def snapshot(release):
    return json.loads((FOLDER / release / "surface.json").read_text())


def unpacked(release, name):
    return lzma.decompress((FOLDER / release / f"{name}.xz").read_bytes())
