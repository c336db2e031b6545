from tests.corpora.conftest import add, clips, corpus, settle  # noqa: F401
