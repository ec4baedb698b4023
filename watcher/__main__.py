import sys

match sys.argv[1:]:
    case ["hook", "--state-dir", folder]:
        # A turn is waiting for this, and importing click would be a good part of its time.
        from watcher.hook_reply import reply_to_hook

        sys.exit(reply_to_hook(folder))
    case _:
        from watcher.cli import main

        main()
