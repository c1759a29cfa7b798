from django.urls import include, path

app_name = "archive"
urlpatterns = [
    path("g/<slug:slug>/", include("posts.archive.blogs.urls")),
]
