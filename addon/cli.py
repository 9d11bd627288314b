"""The command line."""


def main(arguments: list[str] | None = None) -> int:
    raise NotImplementedError
