"""The version of this package. Every signature quotes it."""

VERSION = "0.1.0"
