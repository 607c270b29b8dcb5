"""Turns typed functions into tools. `MCP_TOOL_MODULES` lists the modules that hold them."""

import inspect
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from importlib import import_module
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, get_type_hints

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django_stubs_ext import StrOrPromise
from pydantic import BaseModel, ValidationError, create_model
from pydantic.alias_generators import to_camel

from mcp_endpoint.calls.arguments import (
    ARGUMENT_CONFIG,
    FlatSchema,
    argument_refusal,
    first_refusal,
    normalize_arguments,
)
from mcp_endpoint.fields import Page
from mcp_endpoint.summary import Previewer, Summary, parameters_after
from officeportal.core.errors import PortalError

Arguments = ParamSpec("Arguments")
Output = TypeVar("Output", bound=BaseModel)
Summarizer = Callable[Concatenate[User, Output, ...], Summary]


@dataclass
class Tool(Generic[Arguments, Output]):
    function: Callable[Concatenate[User, Arguments], Output]
    title: StrOrPromise
    writes: bool
    destructive: bool
    idempotent: bool
    unlogged: Collection[str] = ()
    urgent: bool = False
    listed_to: Callable[[User], bool] | None = None
    from_device: Sequence[str] = ()
    previewer: Previewer | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        hints = get_type_hints(self.function)
        _actor, *parameters = inspect.signature(self.function).parameters
        returned = hints.get("return")
        if set(parameters) - hints.keys() or not (inspect.isclass(returned) and issubclass(returned, BaseModel)):
            raise ImproperlyConfigured(
                f"{self.function.__name__} needs typed arguments, and a Result as its return type."
            )
        self._require_parameters([*self.unlogged, *self.from_device])

    def _require_parameters(self, names: Collection[str]) -> None:
        if unknown := set(names) - set(parameters_after(1, self.function)):
            raise ImproperlyConfigured(f"{self.function.__name__} has no parameter {', '.join(sorted(unknown))}.")

    def preview(
        self,
        *,
        before: Callable[Concatenate[User, ...], object] | None = None,
        unpaged: bool = False,
        confirm_only_with: Sequence[str] = (),
    ) -> Callable[[Summarizer[Output]], Summarizer[Output]]:
        """Offers a preview, which the decorated function words. Only for a tool whose effects are all in the database.

        The function takes the acting user, the result, and by name any of the tool's parameters. `before` takes the
        user and such parameters, runs ahead of the tool, and its value is the function's parameter `before`.
        With `unpaged`, the function gets all the items of a `Page`, whatever the call's limit and offset.
        A call with none of the parameters in `confirm_only_with` needs no confirmation.
        """

        def attach(summarize: Summarizer[Output]) -> Summarizer[Output]:
            if not self.writes:
                raise ImproperlyConfigured(f"{self.function.__name__} writes nothing, so it has nothing to preview.")
            names = {*parameters_after(2, summarize), *confirm_only_with}
            self._require_parameters((names - {"before"}).union(parameters_after(1, before)) if before else names)
            self.previewer = Previewer(summarize, before, unpaged, confirm_only_with)
            return summarize

        return attach

    @cached_property
    def name(self) -> str:
        return to_camel(self.function.__name__)

    @cached_property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def arguments(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        _actor, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            each.name: (hints[each.name], ... if each.default is each.empty else each.default) for each in parameters
        }
        return create_model(self.name, __config__=ARGUMENT_CONFIG, **fields)

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        return self.arguments.model_json_schema(schema_generator=FlatSchema)

    @cached_property
    def output_schema(self) -> dict[str, Any]:
        result: type[BaseModel] = get_type_hints(self.function)["return"]
        return result.model_json_schema(mode="serialization")

    def may_log(self, argument: str) -> bool:
        """An unknown argument may be an unlogged one under a wrong name."""
        if not self.unlogged:
            return True
        return argument in self.input_schema["properties"] and argument not in map(to_camel, self.unlogged)

    def __call__(self, actor: User, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Output:
        """The typed function, with its arguments held to the same limits as a client's."""
        _actor, *given = inspect.signature(self.function).bind(actor, *args, **kwargs).arguments.items()
        return self._call(actor, self._parse({to_camel(name): value for name, value in given}, first_refusal))

    def run(self, actor: User, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The tool's structured content, or a PortalError."""
        with self._naming_the_argument():
            return self._call(actor, self._parse(arguments, argument_refusal)).model_dump(mode="json")

    def run_with_summary(
        self, actor: User, arguments: Mapping[str, Any]
    ) -> tuple[dict[str, Any], Callable[[], Summary]]:
        """Like `run`, for a tool with a preview. Call the second value while the database is as the tool left it."""
        assert self.previewer
        with self._naming_the_argument():
            values = self._parse(arguments, argument_refusal)
            before = {"before": self.previewer.read_before(actor, values)} if self.previewer.before else {}
            whole = {"limit": sys.maxsize, "offset": 0} if self.previewer.unpaged else {}
            result = self._call(actor, {name: whole.get(name, value) for name, value in values.items()})
        sent: BaseModel = result
        if whole and isinstance(result, Page):
            sent = result.model_copy(update={"items": result.items[values.get("offset") :][: values.get("limit")]})
        return sent.model_dump(mode="json"), partial(self.previewer.summary, actor, result, values | before)

    @contextmanager
    def _naming_the_argument(self) -> Iterator[None]:
        try:
            yield
        except PortalError as refusal:
            if refusal.argument not in self.input_schema["properties"]:
                raise
            details = refusal.details | {"argument": refusal.argument}
            raise PortalError(f"{refusal.argument}: {refusal.message}", refusal.kind, details) from refusal

    def _parse(
        self, arguments: Mapping[str, Any], refuse: Callable[[ValidationError, list[str]], PortalError]
    ) -> dict[str, Any]:
        schemas = self.input_schema["properties"]
        try:
            return dict(self.arguments.model_validate(normalize_arguments(arguments, schemas)))
        except ValidationError as error:
            raise refuse(error, list(schemas)) from error

    def _call(self, actor: User, values: Mapping[str, Any]) -> Output:
        function: Callable[..., Output] = self.function
        return function(actor, **values)


AnyTool = Tool[..., BaseModel]


def tool(
    title: StrOrPromise,
    *,
    writes: bool = False,
    destructive: bool = False,
    idempotent: bool = True,
    unlogged: Collection[str] = (),
    urgent: bool = False,
    listed_to: Callable[[User], bool] | None = None,
    from_device: Sequence[str] = (),
) -> Callable[[Callable[Concatenate[User, Arguments], Output]], Tool[Arguments, Output]]:
    """Marks a function as a tool. It takes the acting user first, and its docstring is what a model reads.

    `unlogged` names the parameters whose values the call log must not keep. An `urgent` write waits behind no other.
    `listed_to` says whose role can use it at all. It only shortens the others' lists: the service still checks access.
    `from_device` names the parameters that the assistant never takes from a model.
    """
    return lambda function: Tool(
        function, title, writes, destructive, idempotent, unlogged, urgent, listed_to, from_device
    )


@cache
def all_tools() -> dict[str, AnyTool]:
    tools: dict[str, AnyTool] = {}
    for module in map(import_module, settings.MCP_TOOL_MODULES):
        for each in vars(module).values():
            if isinstance(each, Tool) and tools.setdefault(each.name, each) is not each:
                raise ImproperlyConfigured(f"Two tools are named {each.name}.")
    return tools
