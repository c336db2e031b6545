import pytest

from tests.corpora.conftest import add, corpus, settle  # noqa: F401

MODEL = {"source": "model:en", "kind": "vowel", "show": "ellipses", "length": 3}


class Reader:
    """A user's browser during one run."""

    def __init__(self, client, url):
        self.client, self.url = client, url

    def next(self):
        self.question = self.client.post(self.url + "next/").json()
        return self.question

    def watch(self):
        return self.client.get(self.question["clip"])

    def answer(self, picked, response_ms=500):
        return self.client.post(
            self.question["answer"], {"picked": picked, "responseMs": response_ms}, "application/json"
        )

    @property
    def row(self):
        """What only the server knows of the question."""
        from lipweb.lipreading.models import Question

        return Question.objects.get(run=self.url.split("/")[-2], position=self.question["position"])

    def go_through(self, pick=lambda row: row.stimulus.label):
        while self.next():
            assert self.watch().status_code == 200
            assert self.answer(pick(self.row)).status_code == 200


@pytest.fixture
def start(client_for):
    """`start(user)` starts a drill, and `start(user, url)` whatever that button does."""

    def start_run(user, url="/lipreading/", **settings):
        client = client_for(user)
        response = client.post(url, {**MODEL, **settings})
        assert response.status_code == 302, response.context["form"].errors
        return Reader(client, response.url)

    return start_run
