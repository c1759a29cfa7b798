from django.urls import include, path

from . import views

app_name = "pages"
urlpatterns = [
    path(
        "g/<slug:slug>/",
        include(
            [
                path("", views.this_week, name="this_week"),
                path("posts/", views.stream, name="posts"),
                path("posts/<id:pk>/", views.post, name="post"),
                path("readings/<id:pk>/", views.reading, name="reading"),
                path("people/<id:pk>/", views.person, name="person"),
            ]
        ),
    )
]
