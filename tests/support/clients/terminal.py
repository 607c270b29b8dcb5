"""A ZKTeco terminal, as its protocol is published. It forgets a punch only for a receipt with the right count."""

import re
from datetime import timedelta, timezone
from email.utils import parsedate_to_datetime

import httpx
from asgiref.sync import async_to_sync

BATCH = 128


def line(number, moment, rest="0\t1\t0\t0\t0"):
    return f"{number}\t{moment}\t{rest}"


class InProcess(httpx.BaseTransport):
    """The real ASGI application with no socket, for tests that move the time."""

    def __init__(self, address):
        from officeportal.asgi import application

        self._transport = httpx.ASGITransport(application, client=(address, 4370))

    def handle_request(self, request):
        async def send():
            response = await self._transport.handle_async_request(request)
            return httpx.Response(response.status_code, headers=response.headers, content=await response.aread())

        return async_to_sync(send)()


class Terminal:
    def __init__(self, url=None, serial="CQZ7232260001", address="127.0.0.1"):
        self.serial, self.log, self.sent = serial, [], 0
        transport = httpx.HTTPTransport(local_address=address, verify=False) if url else InProcess(address)
        # It knows the portal by an address that is not the one that people use.
        headers = {"Host": "192.0.2.10", "User-Agent": "iClock Proxy/1.09", "Connection": "close"}
        self.http = httpx.Client(base_url=url or "http://portal", transport=transport, headers=headers, timeout=120)

    def get(self, route, **query):
        return self.http.get(f"/iclock/{route}", params={"SN": self.serial, **query})

    def post(self, route, body, **query):
        return self.http.post(f"/iclock/{route}", params={"SN": self.serial, **query}, content=body)

    def shake_hands(self):
        answer = self.get("cdata", options="all", pushver="2.4.1", language="83").raise_for_status()
        title, *lines = answer.text.splitlines()
        assert title == f"GET OPTION FROM: {self.serial}"
        self.options = dict(each.split("=", 1) for each in lines)
        zone = int(self.options["TimeZone"])
        offset = timedelta(minutes=zone) if abs(zone) > 60 else timedelta(hours=zone)
        self.time = parsedate_to_datetime(answer.headers["Date"]).astimezone(timezone(offset)).replace(tzinfo=None)
        return self.options

    def upload(self, *lines):
        body = b"".join((each if isinstance(each, bytes) else each.encode()) + b"\n" for each in lines)
        return self.post("cdata", body, table="ATTLOG", Stamp="9999")

    def punch(self, number, moment):
        self.log.append(line(number, moment))
        return self.flush()

    def flush(self):
        """Whether all that it holds has been acknowledged."""
        while batch := self.log[self.sent : self.sent + BATCH]:
            if self.upload(*batch).text != f"OK:{len(batch)}":
                return False
            self.sent += len(batch)
        return True

    def poll(self, result=0):
        """Carries out the commands that wait for it, and gives them. With no result, it says nothing of them."""
        commands = re.findall(r"^C:(\d+):(.*)$", self.get("getrequest").raise_for_status().text, re.MULTILINE)
        for key, command in commands:
            if command == "CHECK":
                self.shake_hands()
            elif result == 0:
                first, last = re.fullmatch(r"DATA QUERY ATTLOG StartTime=(.+)\tEndTime=(.+)", command).groups()
                self.upload(*(each for each in self.log if first <= each.split("\t")[1] <= last)).raise_for_status()
            if result is not None:
                assert self.post("devicecmd", f"ID={key}&Return={result}&CMD={command.split()[0]}\n").text == "OK"
        return [command for _key, command in commands]
