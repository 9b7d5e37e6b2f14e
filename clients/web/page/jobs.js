// A page of the jobs that are waiting, active or ended.

import {get} from './api.js';
import {box, element, show} from './dom.js';
import {counted, moment, now, number, shortId, span} from './format.js';
import {badge, empty, meter, pager, table, tabs} from './parts.js';
import {linkToJob, place} from './place.js';
import {activeIn, waitingIn} from './summary.js';

/** @typedef {import('./api.js').Job} Job */
/** @typedef {import('./parts.js').Column<Job>} Column */

const LIMIT = 20;
export const FILTERS = ['name', 'user', 'queue'];

/** @param {Job} job */
export function expectedStart({expected_start_time: start, reserved}) {
  if (start === null) return moment(null);
  return element('span', {title: reserved ? 'The nodes are set aside for it' : 'If all jobs run to their limits'},
    `${reserved ? 'by' : 'about'} ${moment(start)} `,
    box('small', start > now() ? `in ${span(start - now())}` : 'due'));
}

/** @param {Job} job */
export function tasksOf({tasks}) {
  if (!tasks) return null;
  return Object.entries({active: activeIn(tasks), waiting: waitingIn(tasks), ended: tasks.completed})
    .filter(([, count]) => count > 0).map(([state, count]) => `${counted(count, 'task')} ${state}`).join(', ');
}

/** @param {Job} job */
function progress({tasks, elapsed_seconds: elapsed, walltime_seconds: limit}) {
  if (tasks) return meter(tasks.completed, tasks.completed + activeIn(tasks) + waitingIn(tasks));
  return box('div', span(elapsed), limit !== null && box('small', ` of ${span(limit)}`),
    limit !== null && meter(elapsed || 0, limit));
}

/** @param {Job} job */
function outcome({exit_status: status}) {
  return status === null ? number(null) : box(`span.badge.${status ? 'failed' : 'running'}`, String(status));
}

/** @type {Record<string, Column>} */
export const COLUMNS = {
  id: {title: 'Job', kind: 'id', of: job => element('a', {href: linkToJob(job.id)}, shortId(job.id))},
  name: {title: 'Name', kind: 'name', of: job => element('bdi', {title: job.name}, job.name)},
  user: {title: 'User', kind: 'word', of: job => job.user},
  queue: {title: 'Queue', kind: 'word', of: job => job.queue},
  state: {title: 'State', kind: 'state', of: job => badge(job.state)},
  cpus: {title: 'CPUs', kind: 'figure', of: job => number(job.cpus)},
  limit: {title: 'Limit', kind: 'figure', of: job => span(job.walltime_seconds)},
  priority: {title: 'Priority', kind: 'figure', of: job => number(job.priority)},
  expected: {title: 'Expected start', kind: 'word', of: expectedStart},
  reason: {title: 'Why it waits', kind: 'text', of: job => [tasksOf(job), job.reason].filter(Boolean).join('; ')},
  started: {title: 'Started', kind: 'word', of: job => moment(job.start_time)},
  progress: {title: 'Progress', kind: 'progress', of: progress},
  ended: {title: 'Ended', kind: 'word', of: job => moment(job.end_time)},
  took: {title: 'Took', kind: 'figure', of: job => span(job.elapsed_seconds)},
  outcome: {title: 'Exit', kind: 'word', of: outcome},
  note: {title: 'Note', kind: 'text', of: job => job.comment || tasksOf(job)},
};

/** @type {Record<string, string[]>} */
const PHASES = {
  waiting: ['id', 'name', 'user', 'queue', 'state', 'cpus', 'limit', 'priority', 'expected', 'reason'],
  active: ['id', 'name', 'user', 'queue', 'state', 'cpus', 'started', 'progress', 'note'],
  ended: ['id', 'name', 'user', 'queue', 'cpus', 'ended', 'took', 'outcome', 'note'],
};

export async function showJobs() {
  const phase = place('phase') || 'waiting';
  const filters = Object.fromEntries(FILTERS.map(name => [name, place(name)]));

  show('phases', tabs(Object.keys(PHASES), phase, choice => ({phase: choice, jobs: null})));

  const page = /** @type {import('./api.js').Paged & {jobs: Job[]}} */ (
    await get('jobs', {phase, offset: place('jobs'), limit: LIMIT, ...filters}));

  show('jobs',
    page.jobs.length ? box('div.jobs', table(PHASES[phase].map(name => COLUMNS[name]), page.jobs))
      : empty(`No ${phase} job ${FILTERS.some(place) ? 'fits the filters' : 'to show'}.`),
    pager(page, LIMIT, 'jobs'));
}
