from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.i18n import set_language

from lipweb.languages import views

app_name = "languages"
urlpatterns = [
    path("language/", login_not_required(set_language), name="choose"),
    path("translations.js", views.catalogue, name="catalogue"),
]
