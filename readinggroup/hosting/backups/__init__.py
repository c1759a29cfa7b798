"""A backup is a zip of one SQLite file, the uploads and the secret, whatever the site runs on."""
