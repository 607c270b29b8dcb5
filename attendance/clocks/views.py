"""`/iclock/…`. A clock takes any 200 for a receipt, so nothing that it must keep is answered with one."""

import logging
import re
from datetime import datetime
from itertools import islice

from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import http_date

from attendance.clocks import commands, contact, protocol, uploads
from attendance.clocks.approval import is_in_its_network
from attendance.models import Clock
from attendance.models.clocks import SERIAL
from officeportal.core.context import arrived_at, caller_address
from officeportal.core.errors import PortalError
from officeportal.core.outages import storage
from officeportal.core.threads import run_background, run_read

logger = logging.getLogger(__name__)

PREFIX = "/iclock/"
# Twice the whole memory of a large clock. A refusal would hold up its queue for good.
MOST_BYTES = 20 * 1024 * 1024
# In one transaction, which on SQLite keeps everyone else from writing.
_LINES_AT_ONCE = 500
_ROUTES = ("cdata", "fdata", "getrequest", "devicecmd", "ping")
# Access-control models send their punches in these, in another format.
_FOREIGN_TABLES = ("RTLOG", "TRANSACTION", "TABLEDATA")


def _answer(text: str, status: int = 200) -> HttpResponse:
    # Daphne sends no Date, from which a clock takes its time, and with no length it would send chunks.
    headers = {"Date": http_date(), "Content-Length": len(text.encode()), "Cache-Control": "no-store"}
    return HttpResponse(text, "text/plain", status, headers=headers | {"X-Content-Type-Options": "nosniff"})


async def endpoint(request: HttpRequest) -> HttpResponse:
    route = request.path_info.lower().removeprefix(PREFIX).rstrip("/").removesuffix(".aspx")
    if route not in _ROUTES:
        return _answer("Not found", 404)
    if request.method not in ("GET", "POST"):
        return _answer("Use GET or POST", 405)
    try:
        return _answer(await _serve(request, route))
    except PortalError as refusal:
        return _answer(refusal.message, refusal.http_status)
    except _TooLarge:
        return _answer(f"Send at most {MOST_BYTES} bytes at a time", 413)
    except Exception as error:
        if not storage.report_outage(error):
            logger.exception("A time clock's call failed")
        return _answer("Not stored. Try again later", 503)


class _TooLarge(Exception):
    pass


async def _serve(request: HttpRequest, route: str) -> str:
    query = _query_of(request)
    serial = query.get("sn", "").strip()
    if not (serial.isascii() and re.fullmatch(SERIAL, serial.upper())):
        raise PortalError("SN must be the clock's serial number")
    now, is_upload = arrived_at.get() or timezone.now(), request.method == "POST"
    is_handshake = route == "cdata" and not is_upload and not query.keys() & {"table", "type"}
    clock = await _approved_clock(serial.upper(), now, is_handshake=is_handshake)
    if is_handshake:
        # A stranger gets it too: its time is then right, and it is asked for nothing but punches.
        return protocol.options(serial)
    if route == "getrequest" and clock and await run_read(commands.has_commands, clock):
        return "".join(f"{each}\n" for each in await run_background(commands.take_commands, clock)) or "OK"
    if route in ("getrequest", "ping") or not is_upload:
        return "OK"
    if clock is None:
        raise PortalError("Not approved", "forbidden")
    if len(body := request.read(MOST_BYTES + 1)) > MOST_BYTES:
        raise _TooLarge
    if route == "devicecmd":
        await run_background(commands.note_results, clock, body)
    return await _take_table(clock, _table_of(query), body, now) if route == "cdata" else "OK"


def _query_of(request: HttpRequest) -> dict[str, str]:
    try:
        return {name.lower(): str(value) for name, value in request.GET.items()}
    except TooManyFieldsSent:
        raise PortalError("Too many parameters") from None


def _table_of(query: dict[str, str]) -> str:
    """The oldest firmware names none, but has a stamp of its own for each."""
    if table := query.get("table", "").strip().upper():
        return table
    return "OPERLOG" if query.keys() & {"opstamp", "photostamp"} else "ATTLOG" if "stamp" in query else ""


async def _approved_clock(serial: str, now: datetime, *, is_handshake: bool) -> Clock | None:
    address = caller_address.get() or ""
    if (clock := await run_read(contact.find_clock, serial)) is None:
        if await run_read(contact.has_room_for_stranger):
            await run_background(contact.list_stranger, serial, address)
        return None
    if news := contact.news_of_call(clock, address, now, is_handshake=is_handshake):
        await run_background(contact.note, clock, news)
    if not is_in_its_network(clock, address):
        raise PortalError("Not from this clock's network", "forbidden")
    return clock if clock.is_approved else None


async def _take_table(clock: Clock, table: str, body: bytes, now: datetime) -> str:
    if not table or table in _FOREIGN_TABLES:
        raise PortalError("Punches are read from table=ATTLOG only")
    if table in ("OPTIONS", "ATTPHOTO"):
        return "OK"
    if table != "ATTLOG":
        # Users, fingerprints and faces are dropped. Refusing them would hold up the punches behind them.
        return f"OK:{await run_read(protocol.count_lines, body)}"
    lines, total = protocol.read_lines(body), 0
    while part := await run_read(list, islice(lines, _LINES_AT_ONCE)):
        await run_background(uploads.receive, clock, part, now)
        total += len(part)
    return f"OK:{total}"
