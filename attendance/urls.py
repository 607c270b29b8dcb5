from django.urls import path

from attendance import views

urlpatterns = [
    path("attendance/report.xlsx", views.payroll_sheet, name="payroll-sheet"),
    path("requests/attachments/<int:number>/", views.attachment, name="attachment"),
]
