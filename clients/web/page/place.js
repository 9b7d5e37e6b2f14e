// What is being looked at. It is all in the URL's fragment, so any view can be linked to.

/** @typedef {Record<string, string | number | null>} Changes null removes a name */

/** @param {string} name */
export function place(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name);
}

/** @param {Changes} changes */
export function linkTo(changes) {
  const all = new URLSearchParams(location.hash.slice(1));

  for (const [name, value] of Object.entries(changes)) {
    if (value === null) all.delete(name);
    else all.set(name, String(value));
  }
  // An empty fragment would scroll to the top.
  return `#${all.toString() || '&'}`;
}

/** @param {string} id */
export function linkToJob(id) {
  return linkTo({job: id, node: null});
}
