import hashlib
import secrets

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

NAME_LENGTH = 150


def new_key() -> str:
    return secrets.token_urlsafe(24)


def digest_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


class User(AbstractBaseUser):
    email = models.EmailField(_("address"), unique=True)
    name = models.CharField(_("name"), max_length=NAME_LENGTH, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    is_site_admin = models.BooleanField(default=False)
    calendar_key = models.CharField(max_length=32, unique=True, default=new_key)

    USERNAME_FIELD = "email"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
