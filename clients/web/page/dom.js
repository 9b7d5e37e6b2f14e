// Making and showing elements. Strings only ever become text or attributes, never markup.

/** @typedef {Node | string | null | false} Child */

/**
 * @param {string} kind a tag, and any classes after dots
 * @param {Record<string, string | number>} attributes and style properties, which start with --
 * @param {...Child} children
 */
export function element(kind, attributes, ...children) {
  const [tag, ...classes] = kind.split('.');
  const made = document.createElement(tag);

  if (classes.length) made.className = classes.join(' ');
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('--')) made.style.setProperty(name, String(value));
    else made.setAttribute(name, String(value));
  }
  for (const child of children) if (child) made.append(child);
  return made;
}

/**
 * @param {string} kind
 * @param {...Child} children
 */
export function box(kind, ...children) {
  return element(kind, {}, ...children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
function patchAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const {name, value} of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy allows no style attribute to be set.
    if (name === 'style') old.style.cssText = value;
    else old.setAttribute(name, value);
  }
}

/**
 * @param {Node} parent
 * @param {Node[]} wanted
 */
function patchChildren(parent, wanted) {
  while (parent.lastChild && parent.childNodes.length > wanted.length) parent.lastChild.remove();
  wanted.forEach((fresh, index) => {
    const old = parent.childNodes[index];

    if (!old) {
      parent.appendChild(fresh);
    } else if (old instanceof HTMLElement && fresh instanceof HTMLElement && old.tagName === fresh.tagName) {
      patchAttributes(old, fresh);
      patchChildren(old, [...fresh.childNodes]);
    } else if (!old.isEqualNode(fresh)) {
      old.replaceWith(fresh);
    }
  });
}

/**
 * Changes only what differs, so that focus, selections and scrolling outlast an update.
 * @param {string} id
 * @param {...Child} children
 */
export function show(id, ...children) {
  patchChildren(byId(id), [...box('div', ...children).childNodes]);
}
