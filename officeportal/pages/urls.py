from django.urls import path

from officeportal.pages import request_urls
from officeportal.pages.views import (
    attendance,
    bookings,
    clocking,
    month_end,
    notifications,
    overview,
    rooms,
    rota,
    rules,
    today,
)

app_name = "pages"
urlpatterns = [
    path("attendance/", attendance.month, name="attendance"),
    path("attendance/clock/", clocking.clock_in, name="clock-in"),
    path("attendance/day/", attendance.day, name="day"),
    path("attendance/today/", today.today, name="today"),
    path("attendance/team/", attendance.team_month, name="team"),
    path("attendance/report/", attendance.report, name="report"),
    path("attendance/rules/", rules.index, name="rules"),
    path("attendance/close/", attendance.close, name="close"),
    path("attendance/confirm/", month_end.confirm, name="confirm-month"),
    path("attendance/month-end/", month_end.index, name="month-end"),
    path("attendance/month-end/remind/", month_end.remind, name="remind"),
    path("notifications/", notifications.index, name="notifications"),
    path("notifications/read/<int:number>/", notifications.mark_read, name="read-notifications"),
    path("notifications/mail/", notifications.choose_mail, name="mailed-notifications"),
    path("overview/", overview.index, name="overview"),
    path("overview/today/", overview.today, name="overview-today"),
    path("overview/month/", overview.month, name="overview-month"),
    path("overview/trend/", overview.trend, name="overview-trend"),
    *request_urls.urlpatterns,
    path("rooms/", rooms.index, name="rooms"),
    path("rooms/day/", rooms.room, name="room"),
    path("rooms/usage/", rooms.usage, name="room-usage"),
    path("rooms/book/", bookings.book, name="book"),
    path("rooms/bookings/<int:number>/", bookings.change, name="change-booking"),
    path("rooms/bookings/<int:number>/cancel/", bookings.cancel, name="cancel-booking"),
    path("rooms/feeds/", rooms.create_feed, name="create-feed"),
    path("rooms/feeds/<int:number>/revoke/", rooms.revoke_feed, name="revoke-feed"),
    path("rota/", rota.index, name="rota"),
    path("rota/save/", rota.save, name="save-rota"),
    path("rota/rota.xlsx", rota.export, name="export-rota"),
]
