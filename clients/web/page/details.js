// The drawer: one job with its history, or one node with its jobs.

import {get} from './api.js';
import {box, show} from './dom.js';
import {counted, moment, number, size, span} from './format.js';
import {COLUMNS, expectedStart, tasksOf} from './jobs.js';
import {badge, empty, table} from './parts.js';
import {place} from './place.js';

/** @typedef {import('./dom.js').Child} Child */

/** @type {?string} what the drawer shows, if that is a job that can change no more */
let settled = null;

/** @param {Record<string, Child>} all of which those without a value are left out */
function facts(all) {
  return box('dl', ...Object.entries(all).flatMap(([name, value]) => value ? [box('dt', name), box('dd', value)] : []));
}

/** @param {Record<string, string>} resources */
function listed(resources) {
  return Object.entries(resources).map(([name, value]) => `${name}=${value}`).join(', ');
}

/** @param {string} id */
async function showJob(id) {
  const job = /** @type {import('./api.js').FullJob} */ (await get(`jobs/${encodeURIComponent(id)}`));

  settled = job.state === 'completed' ? id : null;
  show('details',
    box('h2', `Job ${job.id}`), box('h3', box('bdi', job.name), badge(job.state)),
    facts({
      'User': `${job.user} (${job.group})`,
      'Account': job.account,
      'Queue': job.queue,
      'Tasks': tasksOf(job),
      'Asks for': listed(job.requested),
      'Depends': job.depend,
      'Why it waits': job.reason,
      'It starts when': job.remedy,
      'Expected start': job.expected_start_time !== null && expectedStart(job),
      'Priority': job.reason !== null && number(job.priority),
      'Nodes': job.hosts,
      'Has run for': job.elapsed_seconds !== null && span(job.elapsed_seconds),
      'Has used': listed(job.used),
      'Exit status': job.exit_status !== null && String(job.exit_status),
      'Comment': job.comment,
    }),
    box('h2', 'History'),
    box('ol.history', ...job.history.map(line =>
      box('li', box('time', moment(line.time_ms / 1000, true)), line.text))));
}

/** @param {string} name */
async function showNode(name) {
  const node = /** @type {import('./api.js').FullNode} */ (await get(`nodes/${encodeURIComponent(name)}`));

  show('details',
    box('h2', 'Node'), box('h3', node.name, badge(node.state)),
    facts({
      'CPUs': `${number(node.used_cpus)} of ${number(node.cpus)} in use`,
      'GPUs': node.gpus > 0 && `${number(node.used_gpus)} of ${number(node.gpus)} in use`,
      'Memory': node.memory_bytes !== null &&
        `${size(node.used_memory_bytes || 0)} of ${size(node.memory_bytes)} assigned`,
      'Load': node.load !== null && number(node.load),
      'Properties': node.properties.join(', '),
      'Note': node.note,
      'Health': node.health,
    }),
    box('h2', counted(node.job_count, 'job')),
    node.jobs.length > 0 && table([COLUMNS.id, COLUMNS.name, COLUMNS.user, COLUMNS.progress], node.jobs),
    node.jobs.length < node.job_count && empty(`${number(node.job_count - node.jobs.length)} not shown.`));
}

export async function showDetails() {
  const job = place('job');
  const node = place('node');

  if (job !== null && job === settled) return;
  settled = null;
  if (job) await showJob(job);
  else if (node) await showNode(node);
  else show('details');
}
