from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import PermissionDenied
from django.db.models import F
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path
from django.utils.html import format_html_join
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from attendance import wording
from attendance.admin.people_field import PeopleField
from attendance.admin.step_field import StepField, suggestions
from attendance.flows import upkeep
from attendance.flows.notation import FlowNames, type_name
from attendance.flows.routing import ApprovalRoute, hr_users
from attendance.flows.trials import try_flow
from attendance.models import ApprovalFlow, LeaveType, Request
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.adminbase import HistoryAdmin, actor_of
from officeportal.core.errors import PortalError
from officeportal.core.notation import key_of
from officeportal.core.text import dotted, name_some

_STEP_FIELDS = [f"step_{number}" for number in range(1, upkeep.MOST_STEPS + 1)]


def _days(value: Decimal) -> str:
    return f"{Decimal(value).normalize():f}"


class _FlowFormBase(forms.ModelForm[ApprovalFlow]):
    """One choice stands for the kind and the leave type, and a field for each step."""

    type = forms.ChoiceField(label=_("Type"))
    cc = PeopleField()

    class Meta:
        model = ApprovalFlow
        fields = ["over_days", "department", "cc"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        flow, leave = self.instance, Request.Kind.LEAVE
        self.leave_types = {
            str(each.pk): each for each in LeaveType.objects.all() if each.is_active or each == flow.leave_type
        }
        self.fields["type"].choices = [  # type: ignore[attr-defined]
            (leave.value, _("All leave")),
            *(choice for choice in Request.Kind.choices if choice[0] != leave),
            (_("One type of leave"), [(key, each.name) for key, each in self.leave_types.items()]),
        ]
        self.fields["cc"].label = _("Told of the result")
        self.fields["cc"].help_text = _(
            "They hear when a request is approved, rejected or withdrawn, and decide nothing."
        )
        self.fields["over_days"].required = False
        self.initial.update(zip(_STEP_FIELDS, flow.steps or [ApprovalFlow.MANAGER], strict=False))
        if flow.pk:
            self.initial.update(type=str(flow.leave_type_id or flow.kind), over_days=_days(flow.over_days))

    def clean_over_days(self) -> Decimal:
        return self.cleaned_data["over_days"] or Decimal()

    def clean_cc(self) -> list[int]:
        return [person.pk for person in self.cleaned_data["cc"]]

    def clean(self) -> dict[str, Any] | None:
        typed, flow = self.cleaned_data, self.instance
        if chosen := typed.get("type"):
            flow.leave_type = self.leave_types.get(chosen)
            flow.kind = Request.Kind.LEAVE.value if flow.leave_type else chosen
        flow.steps = [typed[name] for name in _STEP_FIELDS if typed.get(name)]
        return super().clean()


FlowForm: Any = type(
    "FlowForm",
    (_FlowFormBase,),
    {name: StepField(format_lazy(_("Step {number}"), number=number)) for number, name in enumerate(_STEP_FIELDS, 1)},
)


class FlowTrialForm(forms.Form):
    """It stands inside the flow's form, and must never keep that from being sent."""

    prefix = "trial"
    use_required_attribute = False

    person = StepField(_("Employee"), with_roles=False)
    days = forms.DecimalField(
        label=_("Length (days)"),
        required=False,
        min_value=Decimal("0.01"),
        max_digits=5,
        decimal_places=2,
        widget=forms.TextInput({"inputmode": "decimal"}),
    )


class _FlowList(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        names = FlowNames(self.result_list)
        for flow in self.result_list:
            flow.names = names


@admin.register(ApprovalFlow)
class ApprovalFlowAdmin(HistoryAdmin[ApprovalFlow]):
    save_service = staticmethod(upkeep.save_flow)
    delete_service = staticmethod(upkeep.delete_flow)
    form = FlowForm
    change_form_template = "attendance/flow_form.html"
    change_list_template = "attendance/flow_list.html"
    list_display = ["case", "approvers"]
    list_select_related = ["department", "leave_type"]
    search_fields = ["department__path", "leave_type__name_zh", "leave_type__name_en"]
    # The databases put empty values at different ends.
    ordering = ["kind", *(F(name).asc(nulls_first=True) for name in ("leave_type_id", "department__path")), "over_days"]
    fieldsets = [
        (_("Which requests"), {"fields": ["type", "over_days", "department"]}),
        (_("Who decides, in order"), {"fields": [*_STEP_FIELDS, "cc"]}),
    ]

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return _FlowList

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        # Without the buttons that would change or delete the department itself.
        if db_field.name == "department":
            return db_field.formfield(empty_label=_("The whole company"))
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    @admin.display(description=_("Which requests"))
    def case(self, flow: ApprovalFlow) -> str:
        length = flow.over_days and _("over %(days)g days") % {"days": flow.over_days}
        return dotted(type_name(flow), length, flow.department or _("The whole company"))

    @admin.display(description=_("Who decides, in order"))
    def approvers(self, flow: Any) -> str:
        lines = [("", flow.names.steps(flow.steps))]
        told = _("Told of the result:")
        lines += [("quiet", f"{told} {flow.names.cc(flow.cc)}")] if flow.cc else []
        lines += [("warning", each) for each in upkeep.warnings_about(flow, flow.names)]
        return format_html_join("", '<div class="{}">{}</div>', lines)

    def save_model(
        self, request: HttpRequest, obj: ApprovalFlow, form: forms.ModelForm[ApprovalFlow], change: bool
    ) -> None:
        super().save_model(request, obj, form, change)
        for warning in () if form.errors else upkeep.warnings_about(obj):
            self.message_user(request, warning, messages.WARNING)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        typed = {name: request.POST.get(f"trial-{name}") for name in FlowTrialForm.base_fields}
        return super().render_change_form(request, context | {"trial": FlowTrialForm(initial=typed)}, *args, **kwargs)

    def set_history_delta_changes(self, request: HttpRequest, historical_records: Any, *args: Any) -> None:
        """The library would compare and show keys."""
        records = list(historical_records)
        names = FlowNames(records)
        for record in records:
            record.steps, record.cc = names.steps(record.steps), names.cc(record.cc)
            record.over_days = _days(record.over_days)
        super().set_history_delta_changes(request, records, *args)

    def get_historical_record_context_helper(self, request: HttpRequest, historical_record: Any) -> Any:
        helper = super().get_historical_record_context_helper(request, historical_record)
        helper.max_displayed_delta_change_chars = 10_000
        return helper

    def get_urls(self) -> list[URLPattern]:
        views: dict[str, Callable[..., HttpResponse]] = {
            "trial": require_POST(self._trial_view),
            "steps": partial(self._suggestions_view, with_roles=True),
            "people": partial(self._suggestions_view, with_roles=False),
        }
        own = (
            path(f"{name}/", self.admin_site.admin_view(view), name=f"attendance_approvalflow_{name}")
            for name, view in views.items()
        )
        return [*own, *super().get_urls()]

    def _suggestions_view(self, request: HttpRequest, *, with_roles: bool) -> JsonResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        term, page = request.GET.get("term", "")[:100], request.GET.get("page", "")
        return JsonResponse(suggestions(actor_of(request), term, page, with_roles=with_roles))

    def _trial_view(self, request: HttpRequest) -> HttpResponse:
        """What the form, as it stands, would do with one person's request."""
        if not self.has_change_permission(request):
            raise PermissionDenied
        stored = get_object_or_404(ApprovalFlow, pk=key_of(key)) if (key := request.GET.get("flow")) else None
        try:
            context = _tried(request, FlowForm(request.POST, instance=stored), FlowTrialForm(request.POST))
        except PortalError as refusal:
            context = {"refusal": refusal.message}
        return render(request, "attendance/flow_trial.html", context)


def _tried(request: HttpRequest, form: forms.ModelForm[ApprovalFlow], asked: FlowTrialForm) -> dict[str, Any]:
    for each in (form, asked):
        for name, errors in each.errors.items():
            raise PortalError(f"{each[name].label}: {errors[0]}" if name in each.fields else str(errors[0]))
    draft = form.instance
    upkeep.check_flow(draft)
    context: dict[str, Any] = {"warnings": list(upkeep.warnings_about(draft))}
    if not (person := Employee.objects.filter(pk=asked.cleaned_data["person"]).first()):
        return context
    days = asked.cleaned_data["days"] or Decimal(int(draft.over_days) + 1)
    trial = try_flow(actor_of(request), draft, person, Fraction(days))
    length = "" if draft.kind == Request.Kind.CORRECTION else wording.amount(Fraction(days), in_hours=False)
    return context | {"trial": trial, "length": length, "steps": _step_lines(trial.route, person)}


def _step_lines(route: ApprovalRoute, requester: Employee) -> list[dict[str, Any]]:
    steps = route.flow.steps if route.flow else [ApprovalFlow.MANAGER]
    names = FlowNames([route.flow] if route.flow else [])
    hr = name_some([access.employee_of(user) or user for user in hr_users(requester)], 5)
    return [
        {"approver": approver, "hr": hr, "step": names.step(step), "is_repeat": index and approver == before}
        for index, (step, approver, before) in enumerate(
            zip(steps, route.approvers, [None, *route.approvers], strict=False)
        )
    ]
