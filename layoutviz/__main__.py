import os
import sys

if __name__ == "__main__":
    # `python -m` looks for modules in the current folder first, but Python files beside the input must not run.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]

    from layoutviz.cli.main import main

    sys.exit(main())
