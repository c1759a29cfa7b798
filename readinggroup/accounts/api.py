from django.http import HttpRequest
from ninja.security import HttpBearer

from .models import User, digest_of


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return User.objects.filter(api_tokens__digest=digest_of(token)).first()
