"""Printable progress reports, with a SOAP note that the therapist edits."""
