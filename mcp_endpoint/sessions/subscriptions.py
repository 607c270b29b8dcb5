"""`resources/subscribe` in a session, and `subscriptions/listen`, which takes its place from 2026-07-28 on."""

from collections.abc import Collection, Sequence
from functools import partial

from django.utils.translation import gettext as _
from mcp import MCPError, types
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler

from mcp_endpoint import resources
from mcp_endpoint.calls.context import current_origin
from mcp_endpoint.calls.log import Context, logged_call, protocol_error
from mcp_endpoint.sessions import caps, watch
from mcp_endpoint.sessions.subscriber import Subscriber, Subscription
from mcp_endpoint.transport.refusal import Refusal
from officeportal.core.errors import PortalError
from officeportal.core.threads import run_read

MOST_SUBSCRIPTIONS = 100
_LONGEST_URI = 1000


def _require_within_limit(uris: Collection[str]) -> None:
    if len(uris) > MOST_SUBSCRIPTIONS:
        raise PortalError(_("A client may subscribe to at most %(most)d schedules.") % {"most": MOST_SUBSCRIPTIONS})


def _start(uris: Sequence[str]) -> dict[str, Subscription]:
    """Of those that are schedules."""
    _require_within_limit(uris)
    actor = current_origin.get().credential.user
    found = {uri: resources.find_schedule(actor, uri) for uri in uris if len(uri) <= _LONGEST_URI}
    return {uri: Subscription.from_now(place[0].pk, place[1]) for uri, place in found.items() if place}


def _start_one(uri: str, others: set[str]) -> Subscription:
    _require_within_limit(others | {uri})
    if (subscription := _start([uri]).get(uri)) is None:
        raise PortalError(_("Only a room's schedule can be subscribed to. Use resources/templates/list to see how."))
    return subscription


async def subscribe(context: Context, params: types.SubscribeRequestParams) -> types.EmptyResult:
    subscriber: Subscriber = context.lifespan_context
    uri = params.uri
    start = partial(_start_one, uri, set(subscriber.subscriptions))
    try:
        subscription = await run_read(logged_call, context, context.method, {"uri": uri}, start)
        # Others may have been added meanwhile.
        _require_within_limit({*subscriber.subscriptions, uri})
    except PortalError as refusal:
        raise protocol_error(refusal, uri=uri[:_LONGEST_URI]) from None
    subscriber.subscriptions.setdefault(uri, subscription)
    return types.EmptyResult()


async def unsubscribe(context: Context, params: types.UnsubscribeRequestParams) -> types.EmptyResult:
    subscriber: Subscriber = context.lifespan_context
    subscriber.subscriptions.pop(params.uri, None)
    return types.EmptyResult()


async def listen(context: Context, params: types.SubscriptionsListenRequestParams) -> types.SubscriptionsListenResult:
    credential, asked = current_origin.get().credential, params.notifications
    uris, bus = asked.resource_subscriptions or [], InMemorySubscriptionBus()
    subscriber, handler = Subscriber(bus.publish), ListenHandler(bus)
    try:
        with caps.slot_for_stream(credential.user):
            start = partial(_start, uris)
            subscriber.subscriptions = await run_read(logged_call, context, context.method, {"uris": uris}, start)
            await subscriber.start(credential)
            # The acknowledgement names only what will be told.
            granted = asked.model_copy(update={"resource_subscriptions": list(subscriber.subscriptions)})
            with watch.watching(credential, subscriber, handler.close):
                return await handler(context, params.model_copy(update={"notifications": granted}))
    except PortalError as refusal:
        raise protocol_error(refusal) from None
    except Refusal as refusal:
        raise MCPError(types.INTERNAL_ERROR, str(refusal)) from None
