"""What browsers are told that a page may load and use."""

# Plotly adds empty <style> elements, and fills them through the CSSOM. This is the hash of the empty string.
EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='"
POLICY = (
    "default-src 'self'",
    f"style-src 'self' {EMPTY_STYLE}",
    "img-src 'self' blob: data:",  # Plotly draws heat maps and saves pictures through these
    "media-src 'self' blob:",  # lipreading fetches a clip whole before it plays
    "object-src 'none'",
    "frame-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
)
SECURITY_HEADERS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "Permissions-Policy": "camera=(self), microphone=(), geolocation=()",
}
