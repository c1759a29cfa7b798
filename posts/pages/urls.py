from django.urls import include, path

from .views import posts, readings

app_name = "pages"
one_group = [
    path("", readings.home, name="this_week"),
    path("posts/", posts.stream, name="posts"),
    path("posts/<id:pk>/", posts.post, name="post"),
    path("readings/<id:pk>/", readings.reading, name="reading"),
    path("people/<id:pk>/", posts.person, name="person"),
    path("browse/", posts.browse, name="browse"),
    path("browse/<int:year>/<int:month>/", posts.month, name="month"),
    path("tags/<str:tag>/", posts.tagged, name="tag"),
]
urlpatterns = [path("g/<slug:slug>/", include(one_group))]
