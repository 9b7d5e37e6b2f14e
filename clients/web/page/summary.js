// The figures at the top, and the queues.

import {get} from './api.js';
import {box, element, show} from './dom.js';
import {number} from './format.js';
import {badge, empty, meter, table} from './parts.js';
import {linkTo} from './place.js';

/** @typedef {import('./dom.js').Child} Child */

/**
 * @param {string} title
 * @param {string} figure
 * @param {string} note
 * @param {Child} bar
 */
function tile(title, figure, note, bar = null) {
  return box('div.tile', box('h2', title), box('strong', figure), box('span', note), bar);
}

/**
 * @param {string} title
 * @param {import('./api.js').Amount} amount
 */
function amountTile(title, {total, used, free}) {
  return total > 0 && tile(title, `${Math.floor(100 * used / total)}%`,
    `${number(used)} of ${number(total)} · ${number(free)} free`, meter(used, total));
}

/** @param {import('./api.js').Counts} counts */
export function waitingIn(counts) {
  return counts.queued + counts.held + counts.waiting;
}

/** @param {import('./api.js').Counts} counts */
export function activeIn(counts) {
  return counts.running + counts.exiting;
}

/** @type {import('./parts.js').Column<import('./api.js').Queue>[]} */
const QUEUE_COLUMNS = [
  {title: 'Queue', kind: 'name', of: queue => box('span',
    element('a', {href: linkTo({queue: queue.name, jobs: null})}, queue.name), queue.routing && badge('routing'),
    !queue.enabled && badge('disabled'), !queue.started && badge('stopped'))},
  {title: 'Active', kind: 'figure', of: queue => number(activeIn(queue.jobs))},
  {title: 'Waiting', kind: 'figure', of: queue => number(waitingIn(queue.jobs))},
  {title: 'CPUs', kind: 'figure', of: queue => number(queue.used_cpus)},
];

export async function showSummary() {
  const {server, version, user, scheduling, nodes, cpus, gpus, jobs, queues} =
    /** @type {import('./api.js').Summary} */ (await get('summary'));

  document.title = `${server} · Capstan`;
  show('server', server, !scheduling && box('span.badge.stopped', 'scheduling is off'));
  show('viewer', `Jobs are listed as ${user} may see them. Version ${version}`);
  show('tiles',
    amountTile('CPUs in use', cpus),
    amountTile('GPUs in use', gpus),
    tile('Nodes up', `${number(nodes.up)} of ${number(nodes.total)}`,
      `${number(nodes.offline)} offline · ${number(nodes.down)} down`, meter(nodes.up, nodes.total)),
    tile('Active jobs', number(activeIn(jobs)), `${number(jobs.completed)} ended lately`),
    tile('Waiting jobs', number(waitingIn(jobs)), `${number(jobs.held)} held · ${number(jobs.waiting)} for a time`));
  show('queues', queues.length ? table(QUEUE_COLUMNS, queues) : empty('There is no queue.'));
}
