"""What every route of the API shares: who may call it, what it reads, and one shape for errors."""

import logging
from collections.abc import Mapping
from typing import IO, Any, cast

from django.contrib.auth.models import User
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from pydantic_core import from_json
from rest_framework import exceptions
from rest_framework.authentication import SessionAuthentication
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from assistant import language
from assistant.caller import Caller
from officeportal.accounts.api import BearerAuthentication, RateLimit
from officeportal.core.context import arrived_at, caller_address
from officeportal.core.errors import PortalError
from officeportal.core.outages import storage

logger = logging.getLogger(__name__)
LARGEST_BODY = 256 * 1024


class TooLarge(exceptions.APIException):
    status_code = 413


class BoundedJSONParser(JSONParser):
    """Its parser, unlike Python's, refuses deep nesting and lone surrogates."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read(LARGEST_BODY + 1)
        if len(body) > LARGEST_BODY:
            raise TooLarge(_("The request is too large: the limit is %(size)d KiB.") % {"size": LARGEST_BODY // 1024})
        try:
            return from_json(body.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
        except ValueError as error:
            raise exceptions.ParseError(_("The request is not valid JSON: %(cause)s") % {"cause": error}) from None


class AlwaysJSON(DefaultContentNegotiation):
    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> tuple[BaseRenderer, str]:
        return JSONRenderer(), JSONRenderer.media_type


def valid(serializer: type[Serializer[Any]], data: Any) -> Mapping[str, Any]:
    if not isinstance(data, Mapping):
        raise PortalError(_("Send a JSON object."))
    given = serializer(data=data)
    if not given.is_valid():
        raise PortalError(" ".join(f"{name}: {' '.join(causes)}" for name, causes in given.errors.items()))
    return cast(Mapping[str, Any], given.validated_data)


class AssistantView(APIView):
    authentication_classes = [BearerAuthentication, SessionAuthentication]
    permission_classes = [IsAuthenticated]
    throttle_classes = [RateLimit]
    parser_classes = [BoundedJSONParser]
    renderer_classes = [JSONRenderer]
    content_negotiation_class = AlwaysJSON

    @property
    def caller(self) -> Caller:
        return Caller(
            user=cast(User, self.request.user),
            language=language.supported(get_language()),
            address=caller_address.get() or self.request.META.get("REMOTE_ADDR", ""),
            read_only=getattr(self.request.auth, "read_only", False),
            arrived_at=arrived_at.get(),
        )

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, PortalError):
            return Response({"detail": exc.message}, exc.http_status)
        if isinstance(exc, exceptions.UnsupportedMediaType):
            return Response({"detail": _("Send JSON, with the header Content-Type: application/json.")}, 415)
        if cause := storage.report_outage(exc):
            return Response({"detail": cause}, 503)
        return super().handle_exception(exc)
