// What several panels are made of.

import {box, element} from './dom.js';
import {number} from './format.js';
import {linkTo} from './place.js';

/** @typedef {import('./dom.js').Child} Child */

/**
 * @template T
 * @typedef {{title: string, kind: string, of: (row: T) => Child}} Column `kind` is its cells' class
 */

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T[]} rows
 */
export function table(columns, rows) {
  return box('table',
    box('thead', box('tr', ...columns.map(column => box(`th.${column.kind}`, column.title)))),
    box('tbody', ...rows.map(row => box('tr', ...columns.map(
      column => element(`td.${column.kind}`, {'data-title': column.title}, column.of(row)))))));
}

/** @param {string} text */
export function empty(text) {
  return box('p.empty', text);
}

/** @param {string} state */
export function badge(state) {
  return box(`span.badge.${state}`, state);
}

/**
 * @param {number} part
 * @param {number} whole
 * @param {Child} mark
 */
export function meter(part, whole, mark = null) {
  return element('div.meter', {'--part': whole > 0 ? Math.min(part / whole, 1) : 0}, mark);
}

/**
 * @param {string[]} choices
 * @param {string} chosen
 * @param {(choice: string) => import('./place.js').Changes} changesFor
 */
export function tabs(choices, chosen, changesFor) {
  return box('nav.tabs', ...choices.map(choice =>
    element('a', {href: linkTo(changesFor(choice)), 'aria-current': String(choice === chosen)}, choice)));
}

/**
 * @param {import('./api.js').Paged} page
 * @param {number} limit
 * @param {string} name under which the offset is in the URL
 */
export function pager({total, offset}, limit, name) {
  const last = Math.max(Math.ceil(total / limit) - 1, 0) * limit;
  const range = [offset + 1, offset + limit].map(index => number(Math.min(index, total))).join('–');
  /** @type {(text: string, to: number) => Node} */
  const step = (text, to) => element('a', to === offset ? {} : {href: linkTo({[name]: to || null})}, text);

  return (total > limit || offset > 0) && box('nav.pager',
    box('span', `${range} of ${number(total)}`),
    step('First', 0), step('Previous', Math.min(Math.max(offset - limit, 0), last)),
    step('Next', Math.min(offset + limit, last)), step('Last', last));
}

/** @param {...[string, string]} keys each a class and its meaning */
export function legend(...keys) {
  return box('ul.legend', ...keys.map(([kind, text]) => box('li', box(`i.${kind}`), text)));
}
