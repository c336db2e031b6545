"""Consent to the camera, the audit log, and a person's right to download or delete their data."""
