from django.urls import path

from lipweb.invitations import guests, hosts

app_name = "invitations"
urlpatterns = [
    path("invitations/", hosts.index, name="index"),
    path("invitations/<int:invitation_id>/", hosts.show, name="show"),
    path("invitations/<int:invitation_id>/cancel/", hosts.cancel, name="cancel"),
    path("invitations/sign-up/", hosts.set_sign_up, name="set_sign_up"),
    path("join/", guests.enter_code, name="code"),
    path("join/<str:code>/", guests.join, name="join"),
    path("sign-up/", guests.sign_up, name="sign_up"),
]
