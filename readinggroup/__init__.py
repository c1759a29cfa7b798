"""The site itself: settings, addresses, the command line, and the apps that others stand on."""

__version__ = "0.1.0"
