"""The `webagent` program. `webagent tab` is run again and again, so it skips the others' imports."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["tab"]:
        from webagent.tools.client import send

        sys.exit(send(sys.argv[2:]))

    from webagent.cli import app

    app(prog_name="webagent")


if __name__ == "__main__":
    main()
