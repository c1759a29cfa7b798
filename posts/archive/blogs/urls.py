from django.urls import path

from . import views

urlpatterns = [
    path("settings/import/", views.upload, name="import"),
    path("settings/import/<id:pk>/", views.import_run, name="import_run"),
    path("settings/import/authors/", views.authors, name="import_authors"),
    path("posts/<id:pk>/make-reading/", views.make_reading, name="make_reading"),
]
