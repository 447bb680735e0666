// What the page knows: the latest view, its own few words, and what it keeps from one visit to the next.

export const view = {};
export const page = { language: "en", languages: {}, words: {} };

export function word(key) {
  return page.words[key] || key;
}

// Private browsing may refuse either store. What is kept then lasts as long as the page does.
function stored(store) {
  try {
    return JSON.parse(globalThis[store].getItem("azul")) || {};
  } catch {
    return {};
  }
}

function keeper(store, kept) {
  return (values) => {
    if (Object.entries(values).every(([key, value]) => kept[key] === value)) return;
    Object.assign(kept, values);
    try {
      globalThis[store].setItem("azul", JSON.stringify(kept));
    } catch {
      // as above
    }
  };
}

// Where this tab was. A copy of a tab is given the same store, but must have a place of its own.
const returning = document.wasDiscarded ||
  performance.getEntriesByType("navigation").some((n) => n.type !== "navigate");
export const tab = returning ? stored("sessionStorage") : {};
export const keepInTab = keeper("sessionStorage", tab);

// The secure page is another site to the browser, so what is kept travels there after the "#".
export const arrival = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
export const kept = stored("localStorage");
export const keep = keeper("localStorage", kept);
if (location.hash) history.replaceState(null, "", location.pathname);

for (const key of ["language", "name", "place"]) if (key in arrival) keep({ [key]: arrival[key] });

export const address = (path) => `${path}?${new URLSearchParams({ page: view.page || "", language: page.language })}`;
