// What the page knows: the latest view, its own few words, and what it keeps from one visit to the next.

export const view = {};
export const page = { language: "en", languages: {}, words: {} };

export function word(key) {
  return page.words[key] ?? key;
}

function stored() {
  try {
    return JSON.parse(localStorage.getItem("azul")) ?? {};
  } catch {
    return {}; // private browsing may refuse
  }
}

// The secure page is another site to the browser, so what is kept travels there after the "#".
export const arrival = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
export const kept = { ...stored() };
if (location.hash) history.replaceState(null, "", location.pathname);

export function keep(values) {
  if (Object.entries(values).every(([key, value]) => kept[key] === value)) return;
  Object.assign(kept, values);
  try {
    localStorage.setItem("azul", JSON.stringify(kept));
  } catch {
    // it then lasts as long as the page does
  }
}

for (const key of ["language", "name", "place"]) if (key in arrival) keep({ [key]: arrival[key] });
