// Making elements, and bringing those on the page up to date. Text only ever goes in as text.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === true) node.setAttribute(name, "");
    else if (value || value === 0) node.setAttribute(name, value);
  }
  node.append(...children.flat(3).filter(Boolean));
  return node;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const keeper = (node) => node.dataset && node.dataset.kept;

// Changes a node's children into these, keeping every node that it can: the focus, a screen reader's place, what is
// being typed and a playing video all stay. A node marked `data-kept` belongs to whoever filled it.
export function update(node, wanted) {
  wanted.forEach((fresh, index) => {
    const old = node.childNodes[index];
    if (!old) node.append(fresh);
    else if (old.nodeName !== fresh.nodeName || keeper(old) !== keeper(fresh)) old.replaceWith(fresh);
    else if (old.nodeType === Node.TEXT_NODE) {
      if (old.data !== fresh.data) old.data = fresh.data;
    } else if (!old.dataset.kept && !old.isEqualNode(fresh)) {
      for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of fresh.attributes) {
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      }
      update(old, [...fresh.childNodes]);
    }
  });
  while (node.childNodes.length > wanted.length) node.lastChild.remove();
}
