"""The upload page: choose a file, see what it would do, confirm."""

from contextlib import suppress
from io import BytesIO
from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from officeportal.core.adminbase import ServiceAdmin, actor_of
from officeportal.core.errors import PortalError
from officeportal.imports import examples, runs
from officeportal.imports.batch import STAGES, Progress
from officeportal.imports.importing import import_file
from officeportal.imports.models import ImportRun
from officeportal.imports.reading.sheets import MEGABYTE, MOST_BYTES, MOST_ROWS
from officeportal.imports.report import count_rows, layout_name

_LIST = "admin:imports_importrun_changelist"
_PAGE = "admin:imports_importrun_change"


class UploadForm(forms.Form):
    file = forms.FileField(label=_("File"))
    create_missing = forms.BooleanField(
        label=_("Add missing people"),
        required=False,
        help_text=_("Otherwise the rows of unknown people are skipped. A roster or a report always adds its people."),
    )
    is_roster = forms.BooleanField(
        label=_("This is a roster"),
        required=False,
        help_text=_("Needed only if most of its columns are unknown. It will change names, departments and dates."),
    )


def _progress_key(request: HttpRequest, ticket: UUID) -> str:
    return f"import-progress:{request.user.pk}:{ticket}"


def _progress(request: HttpRequest) -> Progress:
    """It goes through the cache, since the import's own transaction hides what it writes."""
    with suppress(ValueError):
        key = _progress_key(request, UUID(request.POST.get("ticket", "")))
        return lambda stage, share: cache.set(key, {"stage": str(STAGES[stage]), "share": share}, 600)
    return lambda stage, share: None


@admin.register(ImportRun)
class ImportRunAdmin(ServiceAdmin[ImportRun]):
    list_display = ["file_name", "layout", "status", "added", "changed", "skipped", "user", "created_at"]
    list_filter = ["status"]
    search_fields = ["file_name"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[ImportRun]:
        runs.forget_old_previews()
        return super().get_queryset(request).defer("content").select_related("user")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.progress_view)
        template = self.admin_site.admin_view(self.template_view)
        return [
            path("progress/<uuid:ticket>/", view, name="imports_importrun_progress"),
            path("template/<layout>/<language>/", template, name="imports_importrun_template"),
            *super().get_urls(),
        ]

    @admin.display(description=_("layout"))
    def layout(self, run: ImportRun) -> str:
        return layout_name(run.result["layout"])

    @admin.display(description=_("Added"))
    def added(self, run: ImportRun) -> int:
        return int(sum(run.result["created"].values()))

    @admin.display(description=_("Changed"))
    def changed(self, run: ImportRun) -> int:
        return int(run.result["updated"])

    @admin.display(description=_("Skipped"))
    def skipped(self, run: ImportRun) -> int:
        return int(run.result["skippedTotal"])

    def progress_view(self, request: HttpRequest, ticket: UUID) -> HttpResponse:
        return JsonResponse(cache.get(_progress_key(request, ticket), {}))

    def template_view(self, request: HttpRequest, layout: str, language: str) -> FileResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        if layout not in examples.TEMPLATES or language not in dict(settings.LANGUAGES):
            raise Http404
        with translation.override(language):
            examples.write_template(actor_of(request), layout, file := BytesIO())
            file.seek(0)
            return FileResponse(file, as_attachment=True, filename=f"{layout_name(layout)}.xlsx")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
        result = None
        if form.is_valid():
            actor, options = actor_of(request), form.cleaned_data.copy()
            upload = options.pop("file")
            data = upload.read(MOST_BYTES + 1)
            report = import_file(actor, upload.name, data, record=None, progress=_progress(request), **options)
            if not report.error:
                run = runs.keep_preview(actor, upload.name, data, report, **options)
                return redirect(_PAGE, run.pk)
            form.add_error("file", report.error)
            result = report.as_json(runs.MOST_LISTED)
        limits = {"most_bytes": MOST_BYTES, "most_megabytes": MOST_BYTES // MEGABYTE, "most_rows": f"{MOST_ROWS:,}"}
        templates = {layout: layout_name(layout) for layout in examples.TEMPLATES}
        languages = [
            (code, translation.get_language_info(code)["name_translated"]) for code, _name in settings.LANGUAGES
        ]
        offered = {"templates": templates, "languages": languages}
        return self._page(request, "upload", _("Import a file"), form=form, result=result, **offered, **limits)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        run = self.get_object(request, object_id)
        if run is None:
            self.message_user(request, _("That upload is no longer kept. Upload the file again."), messages.WARNING)
            return redirect(_LIST)
        if request.method == "POST":
            return self._settle(request, run)
        is_preview = run.status == ImportRun.Status.PREVIEW
        return self._page(
            request,
            "result",
            _("Preview: nothing is stored yet") if is_preview else _("Imported"),
            run=run,
            is_preview=is_preview,
            result=run.result,
            layout=self.layout(run),
            counts=count_rows(run.result),
            minutes=runs.PREVIEW_LIFE.seconds // 60,
        )

    def _settle(self, request: HttpRequest, run: ImportRun) -> HttpResponse:
        if "discard" in request.POST:
            runs.discard(actor_of(request), run)
            return redirect(_LIST)
        try:
            runs.confirm(actor_of(request), run, _progress(request))
            self.message_user(request, _("The file was imported."), messages.SUCCESS)
        except PortalError as refusal:
            self.message_user(request, refusal.message, messages.ERROR)
        return redirect(_PAGE, run.pk)

    def _page(self, request: HttpRequest, template: str, title: object, **context: Any) -> HttpResponse:
        frame = self.admin_site.each_context(request) | {"opts": self.opts, "title": title, "ticket": uuid4()}
        return TemplateResponse(request, f"imports/{template}.html", frame | context)
