"""Starts DataHub's CLI unchanged, but for its check for new releases, which contacts outside hosts and has no switch."""

import datahub.upgrade.upgrade

datahub.upgrade.upgrade.check_upgrade_post = lambda *args, **kwargs: None

if __name__ == "__main__":
    from datahub.entrypoints import main

    main(prog_name="datahub")
