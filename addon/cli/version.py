"""The release. The manifest repeats it."""

VERSION = "0.8.0"
