"""One process that loads the site, then forks and watches over web, worker and beat."""
