// Resolves to the site's response, or to null if the site cannot be reached.
export function post(url, body, options = {}) {
  const headers = { "X-CSRFToken": csrfToken() };
  return fetch(url, { method: "POST", body, headers, redirect: "manual", ...options }).catch(() => null);
}

// Signing in again, in another tab, changes the token.
export const csrfToken = () =>
  document.cookie.match(/csrftoken=(\w+)/)?.[1] ?? document.querySelector("[name=csrfmiddlewaretoken]").value;
