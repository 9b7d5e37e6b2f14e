// The gang matrix: for each node, a row for each time slot and a column for each CPU.

import {get} from './api.js';
import {box, element, show} from './dom.js';
import {counted, shortId} from './format.js';
import {empty, legend, pager} from './parts.js';
import {linkTo, linkToJob, place} from './place.js';

/** @typedef {import('./api.js').GangJob} GangJob */

const LIMIT = 24;
const ORDINARY = 'ordinary';
// The golden angle keeps the colours of neighbouring ids far apart.
const HUE_STEP = 137.5;

/**
 * Neighbouring CPUs with the same occupant are one block.
 * @param {(?string)[]} occupants
 */
function blocksOf(occupants) {
  /** @type {{id: ?string, cpus: number}[]} */
  const blocks = [];

  occupants.forEach((id, cpu) => {
    if (cpu > 0 && id === occupants[cpu - 1]) blocks[blocks.length - 1].cpus++;
    else blocks.push({id, cpus: 1});
  });
  return blocks;
}

/**
 * @param {import('./api.js').GangNode} node
 * @param {number} row
 * @param {Map<?string, GangJob>} jobs
 */
function slot(node, row, jobs) {
  const ordinary = new Set(node.ordinary_cpus);
  const occupants = node.rows[row].map((id, cpu) => ordinary.has(cpu) ? ORDINARY : id);

  return box('div.slot', ...blocksOf(occupants).map(({id, cpus}) => {
    const job = jobs.get(id);

    if (!job) return element(id ? 'span.ordinary' : 'span.use0', {'--cpus': cpus});
    return element(job.row === row ? 'a.own' : 'a.guest', {
      'href': linkToJob(job.id), '--cpus': cpus, '--hue': parseInt(job.id, 10) * HUE_STEP % 360,
      'title': `${job.id}: ${counted(cpus, 'CPU')} here, for ${Math.round(100 * job.share)}% of the time`,
    }, shortId(job.id));
  }));
}

export async function showGang() {
  const page = /** @type {import('./api.js').Gang} */ (await get('gang', {offset: place('gang'), limit: LIMIT}));
  const jobs = new Map(page.jobs.map(job => [job.id, job]));

  show('gang',
    page.nodes.length > 0 && box('div.matrix', ...page.nodes.map(node => box('div',
      element('a', {href: linkTo({node: node.name, job: null})}, node.name),
      ...node.rows.map((unused, row) => slot(node, row, jobs))))),
    page.nodes.length > 0 ? box('div.foot',
      legend(['own', 'a job in its own row'], ['guest', 'runs here too'],
        ['ordinary', 'an ordinary job'], ['use0', 'idle']),
      box('span', `${counted(page.row_count, 'row')} of ${page.slice} s`)) : empty('No job is time-shared.'),
    pager(page, LIMIT, 'gang'));
}
