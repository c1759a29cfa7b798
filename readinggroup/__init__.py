"""The site itself: settings, addresses, the command line, and the apps that all others stand on."""
