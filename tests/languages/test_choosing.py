"""Which language each person gets, on pages, in scripts and on sockets."""

import json

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.test import Client

from lipweb.asgi import application
from lipweb.privacy import consent

pytestmark = pytest.mark.django_db


def choose(client, language, back="/login/"):
    return client.post("/language/", {"language": language, "next": back}, follow=True).text


def test_a_visitor_gets_the_browsers_language_until_they_choose():
    client = Client(headers={"accept-language": "fr-CA,fr;q=0.9"})
    french = client.get("/login/").text
    assert '<html lang="fr">' in french and "Se connecter" in french and "modèle d’IA" in french
    japanese = choose(client, "ja")
    assert '<html lang="ja">' in japanese and "ログイン" in japanese and "AIモデル" in japanese
    english = choose(client, "en")
    assert '<html lang="en">' in english and "translation-note" not in english


def test_choosing_leads_back_to_this_site_alone():
    response = Client().post("/language/", {"language": "fr", "next": "https://example.invalid/"})
    assert response["Location"] == "/"


def test_error_pages_and_dates_are_translated(learner, client_for):
    client = client_for(learner)
    consent.give(learner)
    assert f"{consent.current(learner).given_at.year}年" in choose(client, "ja", "/privacy/")
    assert "ページが見つかりません" in client.get("/nowhere/").text


def test_staff_pages_stay_english_but_exercises_do_not(admin, client_for):
    client = client_for(admin)
    assert "Toutes les voyelles" in choose(client, "fr", "/practice/")
    for path in ("/", "/people/", "/lipreading/experiments/"):
        page = client.get(path).text
        assert '<html lang="en">' in page and "Log out" in page and "language-menu" not in page


@pytest.mark.parametrize(("asked", "is_french"), [("fr", True), ("en", False), ("../fr", False)])
def test_scripts_get_the_language_of_their_page(asked, is_french):
    script = Client(headers={"accept-language": "fr"}).get("/translations.js", {"lang": asked}).text
    assert ("Autorisez la cam" in script) == is_french


@pytest.mark.django_db(transaction=True)
def test_sockets_open_at_once_each_speak_the_language_of_their_page(learner, socket_headers):
    consent.give(learner)
    headers = socket_headers(learner)

    @async_to_sync
    async def first_phrases_and_refusals():
        sockets = [WebsocketCommunicator(application, f"/ws/switch/?lang={code}", headers) for code in ("fr", "ja", "")]
        for socket in sockets:
            await socket.connect(30)
        heard = []
        for socket in sockets:
            phrase = json.loads(await socket.receive_from(30))["places"][0]["phrase"]
            await socket.send_to("nonsense")
            heard.append((phrase, json.loads(await socket.receive_from(30))["message"]))
            await socket.disconnect(timeout=30)
        return heard

    phrases, (french, japanese, english) = zip(*first_phrases_and_refusals(), strict=True)
    assert phrases == ("Oui", "はい", "Yes")
    assert "Rechargez" in french and "読みこみ直して" in japanese and "Reload" in english
