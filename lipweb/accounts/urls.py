from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from lipweb.accounts import people, views

app_name = "accounts"
urlpatterns = [
    path("login/", views.LoginView.as_view(), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("setup/<str:token>/", views.setup, name="setup"),
    path("account/", views.profile, name="profile"),
    path("account/password/", views.change_password, name="password"),
    path("people/", people.index, name="people"),
    path("people/add/", people.add, name="add_person"),
    path("people/<int:pk>/", people.edit, name="person"),
    path("people/<int:pk>/password/", people.reset_password, name="reset_password"),
]
