"""`python cli.py ...` is the installed `sharedtask ...`, run from a checkout."""

from sharedtask.commands.main import main

if __name__ == "__main__":
    main()
