// Typesets formulas. It exports nothing, since an exported group's pages use it too, and
// browsers load no modules from a folder.

const options = { strict: "ignore", maxSize: 30, maxExpand: 2000 };

// Common in papers, and unknown to KaTeX.
const macros = {
  "\\mathbbm": "\\mathbb",
  "\\mathds": "\\mathbb",
  "\\mbox": "\\text",
  "\\textsc": "\\text",
  "\\ensuremath": "{#1}",
  "\\label": (tex) => (tex.consumeArgs(1), ""),
  "\\eqref": "(\\text{#1})",
  "\\ref": "\\text{#1}",
};
const ENVIRONMENTS = {
  displaymath: "equation",
  eqnarray: "align",
  flalign: "align",
  math: "equation",
  multline: "gather",
};

// Each definition is tried alone, so that a bad one spoils no other.
const preamble = document.querySelector("meta[name=macros]")?.content ?? "";
const DEFINITION = /(?=\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|def|let)\b)/;
for (const definition of preamble.replace(/(^|[^\\])%.*/gm, "$1").split(DEFINITION)) {
  const tex = definition
    .replace(/^\\DeclareMathOperator(\*?)\s*\{?(\\\w+)\}?\s*(.*)/s, "\\def$2{\\operatorname$1$3}")
    .replace(/^\\(?:re)?newcommand\*?/, "\\newcommand");
  // LaTeX minds whether a name is taken; KaTeX has taken others, so either command must do.
  [tex, tex.replace(/^\\new/, "\\renew")].some((attempt) =>
    succeeds(() => katex.renderToString(attempt, { ...options, macros, globalGroup: true })),
  );
}

function succeeds(action) {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

// KaTeX would number every equation on the page in one run, across posts.
function withKnownEnvironments(tex) {
  return tex.replace(/\\(begin|end)\{(\w+)\*?\}/g, (whole, edge, name) => {
    const known = ENVIRONMENTS[name] ?? name;
    return /^(align|alignat|equation|gather)$/.test(known) ? `\\${edge}{${known}*}` : whole;
  });
}

// The security policy refuses the style attributes that KaTeX writes, but lets a script set them.
function show(html, formula) {
  formula.innerHTML = html.replaceAll(' style="', ' data-style="');
  for (const part of formula.querySelectorAll("[data-style]")) {
    part.style.cssText = part.getAttribute("data-style");
  }
}

// An inline formula breaks only between its terms. One with a term wider than the line scrolls.
const blockOf = (formula) => formula.parentElement.closest("p, li, td, th, h2, h3, h4, h5, h6, div");
const TERMS = ".katex-html > *";

function fit(formula) {
  const room = blockOf(formula).clientWidth;
  const isWide = [...formula.querySelectorAll(TERMS)].some((term) => term.offsetWidth > room);
  return () => {
    formula.classList.toggle("wide", isWide);
    if (isWide) formula.tabIndex = 0;
    else formula.removeAttribute("tabindex");
  };
}

// Lines change as a phone is turned, and terms as fonts arrive. All is measured before any is changed.
const sizes = new ResizeObserver(() =>
  requestAnimationFrame(() => {
    const inline = document.querySelectorAll(".math.typeset:not([data-display])");
    for (const change of [...inline].map(fit)) change();
  }),
);

globalThis.typesetMaths = (root) => {
  for (const formula of root.querySelectorAll(".math:not(.typeset, .unreadable)")) {
    const source = formula.textContent;
    const displayMode = "display" in formula.dataset;
    try {
      const settings = { ...options, displayMode, macros: { ...macros } };
      show(katex.renderToString(withKnownEnvironments(source), settings), formula);
      formula.classList.add("typeset");
      if (displayMode) formula.tabIndex = 0; // A wide one scrolls, also by keyboard.
      else for (const box of [blockOf(formula), ...formula.querySelectorAll(TERMS)]) sizes.observe(box);
    } catch (error) {
      formula.textContent = source;
      formula.title = error.rawMessage ?? "";
      formula.classList.add("unreadable");
    }
  }
};
