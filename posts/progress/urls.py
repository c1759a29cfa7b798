from django.urls import include, path

from . import views

app_name = "progress"

one_group = [
    path("participation/", views.participation, name="participation"),
    path("participation.csv", views.participation_csv, name="participation_csv"),
    path("readings/<id:pk>/progress/", views.reading, name="reading"),
    path("readings/<id:pk>/nudge/", views.nudge, name="nudge"),
    path("readings/<id:pk>/excuse/<id:member_pk>/", views.excuse, name="excuse"),
]

urlpatterns = [path("g/<slug:slug>/", include(one_group))]
