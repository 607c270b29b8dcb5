from django.urls import path

from meetingrooms import views

urlpatterns = [
    path("rooms/bookings/<int:booking_id>.ics", views.booking_ics, name="booking-ics"),
    path("rooms/feeds/<slug:secret>.ics", views.room_feed, name="room-feed"),
    path("rooms/signs/<slug:secret>", views.room_sign, name="room-sign"),
]
