from django.urls import path

from . import views

app_name = "notifications"
urlpatterns = [
    path("g/<slug:slug>/mail/", views.choices, name="choices"),
    path("g/<slug:slug>/settings/chat/", views.chat, name="chat"),
    path("unsubscribe/<str:token>/", views.unsubscribe, name="unsubscribe"),
]
