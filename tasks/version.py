"""The version of this package. It lives in the lowest layer because every signature quotes it."""

VERSION = "0.1.0"
