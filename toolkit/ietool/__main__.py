"""`python -m ietool`."""

from ietool.cli import main

if __name__ == "__main__":
    main()
