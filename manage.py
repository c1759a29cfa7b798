#!/usr/bin/env python
from readinggroup.cli import main

main()
