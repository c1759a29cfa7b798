const button = document.getElementById("full-screen");

button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
);
