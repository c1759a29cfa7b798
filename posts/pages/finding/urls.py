from django.urls import include, path

from . import crawlers, feeds, views

app_name = "finding"
one_group = [
    path("search/", views.search, name="search"),
    path("feed/", feeds.feed, name="feed"),
    path("feed/<slug:key>/", feeds.secret_feed, name="secret_feed"),
    path("feeds/", feeds.addresses, name="feeds"),
    path("sitemap.xml", crawlers.sitemap, name="sitemap"),
]
urlpatterns = [
    path("g/<slug:slug>/", include(one_group)),
    path("sitemap.xml", crawlers.sitemaps, name="sitemaps"),
    path("robots.txt", crawlers.robots, name="robots"),
]
