"""The `readinggroup` command, started at the moment that TEST_NOW gives."""

import os
from datetime import datetime

import time_machine

from readinggroup.cli import main

with time_machine.travel(datetime.fromisoformat(os.environ["TEST_NOW"])):
    main()
