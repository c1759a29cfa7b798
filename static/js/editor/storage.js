// The browser's copies of unsent text. Storage may be full or forbidden; nothing depends on it.

export function keep(name, value) {
  try {
    localStorage[name] = JSON.stringify(value);
  } catch {
    // The text is still in its box.
  }
}

export function keptUnder(prefix) {
  try {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(prefix));
    return names.map((name) => [name, JSON.parse(localStorage[name])]);
  } catch {
    return [];
  }
}

export function forget(name) {
  for (const [found] of keptUnder(name)) localStorage.removeItem(found);
}
