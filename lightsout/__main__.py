"""`python -m lightsout`."""

from lightsout.cli import main

raise SystemExit(main())
