"""One process that loads the site, then forks and watches over web and worker."""
