// Loads KaTeX. Only pages that have a formula load this.

const vendored = (name) => new URL(`../vendor/katex/${name}`, import.meta.url).href;

const stylesheet = document.createElement("link");
Object.assign(stylesheet, { rel: "stylesheet", href: vendored("katex.min.css") });
document.head.append(stylesheet);
await Promise.all([
  import(vendored("katex.min.js")),
  new Promise((loaded) => stylesheet.addEventListener("load", loaded)),
]);

await import("./typesetting.js");

export const typeset = globalThis.typesetMaths;
