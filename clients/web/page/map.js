// The nodes, coloured by use. Where there are many, a cell stands for a run of them, and opens into it.

import {get} from './api.js';
import {box, element, show} from './dom.js';
import {counted, number} from './format.js';
import {empty, legend} from './parts.js';
import {linkTo, place} from './place.js';

/** @typedef {import('./api.js').Cell} Cell */

const MOST_CELLS = 500;
const MOST_NAMED = 64;

/** @param {Cell} cell */
function describe({first, last, nodes, cpus, used_cpus: used, offline, down}) {
  return [nodes > 1 ? `${first} to ${last}` : first, `${number(used)} of ${counted(cpus, 'CPU')} in use`,
    offline && `${offline} offline`, down && `${down} down`].filter(Boolean).join(', ');
}

/**
 * @param {Cell} cell
 * @param {boolean} named
 */
function draw(cell, named) {
  const use = cell.used_cpus / (cell.cpus || 1);
  const fault = cell.down ? 'down' : cell.offline ? 'offline' : 'up';
  const extent = cell.down + cell.offline === cell.nodes ? 'all' : 'some';

  return element(`a.cell.${fault}.${extent}.use${use >= 1 ? 4 : Math.ceil(use * 3)}`, {
    href: linkTo(cell.nodes > 1 ? {from: cell.offset, count: cell.nodes} : {node: cell.first, job: null}),
    title: describe(cell),
  }, named && box('b', cell.first),
  named && box('small', cell.nodes > 1 ? `+${cell.nodes - 1} more`
    : cell.down || cell.offline ? fault : `${cell.used_cpus}/${cell.cpus}`));
}

export async function showMap() {
  const {total, cells} = /** @type {{total: number, cells: Cell[]}} */ (
    await get('map', {offset: place('from'), limit: place('count'), cells: MOST_CELLS}));
  const named = cells.length <= MOST_NAMED;

  show('map',
    cells.length ? box(named ? 'div.cells.named' : 'div.cells', ...cells.map(cell => draw(cell, named)))
      : empty('There is no node.'),
    box('div.foot',
      legend(['use0', 'idle'], ['use1', 'to ⅓'], ['use2', 'to ⅔'], ['use3', 'more'], ['use4', 'full'],
        ['offline.all', 'offline'], ['down.all', 'down']),
      cells.length > 0 && cells[0].nodes > 1 && box('span', `${counted(cells[0].nodes, 'node')} to a cell`),
      place('count') !== null &&
        element('a', {href: linkTo({from: null, count: null})}, `All ${counted(total, 'node')}`)));
}
