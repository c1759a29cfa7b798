from django.urls import include, path

from . import views

app_name = "papers"
one_paper = [
    path("details/", views.details, name="details"),
    path("correct/", views.correct, name="correct"),
    path("pdf/", views.download_pdf, name="pdf"),
    path("pdf/remove/", views.remove_pdf, name="remove_pdf"),
]
urlpatterns = [path("g/<slug:slug>/papers/<id:pk>/", include(one_paper))]
