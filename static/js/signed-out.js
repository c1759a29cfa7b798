// The next person at this computer must not find the drafts that the browser kept.

localStorage.clear();
sessionStorage.clear();
