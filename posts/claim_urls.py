"""Included by readings/urls.py, under whose namespace these go."""

from django.urls import path

from .views import claims

urlpatterns = [
    path("", claims.change, name="change_claim"),
    path("withdraw/", claims.withdraw, name="withdraw_claim"),
]
