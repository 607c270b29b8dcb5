"""An SMTP server on loopback, which can be made to hang or to refuse."""

import asyncio
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.processes import free_port


class MailServer:
    def __init__(self):
        self.received = []
        self.is_hanging = False
        self.refusal = None
        # How many mails have been begun, whatever became of them.
        self.attempts = 0
        self._controller = Controller(self, hostname="127.0.0.1", port=free_port(), ready_timeout=60)
        self.settings = {"EMAIL_URL": f"smtp://127.0.0.1:{self._controller.port}"}

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.attempts += 1
        while self.is_hanging:
            await asyncio.sleep(0.05)
        envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *exception):
        self._controller.stop()
