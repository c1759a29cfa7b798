from django.urls import include, path

from . import views

app_name = "suggestions"
suggestions = [
    path("", views.index, name="index"),
    path("import/", views.import_file, name="import"),
    path("<id:pk>/vote/", views.vote, name="vote"),
    path("<id:pk>/choose/<id:reading_pk>/", views.choose, name="choose"),
    path("<id:pk>/remove/", views.remove, name="remove"),
]
urlpatterns = [path("g/<slug:slug>/suggestions/", include(suggestions))]
