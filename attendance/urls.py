from django.urls import path

from attendance import views

urlpatterns = [
    path("attendance/report.xlsx", views.payroll_sheet, name="payroll-sheet"),
    path("attendance/analysis.xlsx", views.analysis_sheet, name="analysis-sheet"),
    path("requests/balances.xlsx", views.balance_sheet, name="balance-sheet"),
    path("requests/attachments/<int:number>/", views.attachment, name="attachment"),
]
