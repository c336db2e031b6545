"""The language of the pages: English, or a translation for learners."""
