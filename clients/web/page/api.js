// The documents of doc/web.md, as far as the page reads them.

/**
 * @typedef {Record<'queued' | 'held' | 'waiting' | 'running' | 'exiting' | 'completed', number>} Counts
 * @typedef {{total: number, used: number, free: number, unavailable: number}} Amount
 * @typedef {{total: number, offset: number}} Paged
 * @typedef {{name: string, routing: boolean, enabled: boolean, started: boolean, jobs: Counts,
 *   used_cpus: number}} Queue
 * @typedef {{server: string, version: string, user: string, scheduling: boolean, cpus: Amount, gpus: Amount,
 *   nodes: {total: number, up: number, offline: number, down: number}, jobs: Counts, queues: Queue[]}} Summary
 * @typedef {{offset: number, first: string, last: string, nodes: number, offline: number, down: number,
 *   cpus: number, used_cpus: number}} Cell
 * @typedef {{id: string, name: string, user: string, queue: string, state: string, tasks: ?Counts,
 *   cpus: ?number, walltime_seconds: ?number, elapsed_seconds: ?number, submit_time: number,
 *   start_time: ?number, end_time: ?number, exit_status: ?number, priority: ?number, reason: ?string,
 *   expected_start_time: ?number, reserved: boolean, comment: ?string}} Job
 * @typedef {Job & {group: string, account: ?string, hosts: ?string, depend: ?string, remedy: ?string,
 *   requested: Record<string, string>, used: Record<string, string>,
 *   history: {time_ms: number, text: string}[]}} FullJob
 * @typedef {{name: string, state: string, cpus: number, used_cpus: number, gpus: number, used_gpus: number,
 *   properties: string[], note: ?string, health: ?string, load: ?number, memory_bytes: ?number,
 *   used_memory_bytes: ?number, job_count: number, jobs: Job[]}} FullNode
 * @typedef {{id: string, row: number, share: number}} GangJob
 * @typedef {{name: string, cpus: number, rows: (?string)[][], ordinary_cpus: number[]}} GangNode
 * @typedef {Paged & {slice: number, row_count: number, jobs: GangJob[], nodes: GangNode[]}} Gang
 * @typedef {{kind: string, id: string, title: ?string, users: string[], cpus: ?number, start_time: number,
 *   end_time: ?number}} Reservation
 * @typedef {{name: string, usage_percent: number,
 *   target: ?{percent: number, kind: string, missed: boolean}}} Share
 */

export const ROOT = 'api/v1/';
const UNAVAILABLE = 503;

/** The server, or pbs_web itself, is not there: all documents would fail alike. */
export class Outage extends Error {}

/**
 * @param {string} path
 * @param {import('./place.js').Changes} parameters
 * @returns {Promise<unknown>}
 */
export async function get(path, parameters = {}) {
  const query = new URLSearchParams();

  for (const [name, value] of Object.entries(parameters)) if (value !== null) query.set(name, String(value));

  const response = await fetch(`${ROOT}${path}?${query}`).catch(() => {
    throw new Outage('pbs_web cannot be reached');
  });
  const body = await response.json();

  if (response.ok) return body;
  throw new (response.status === UNAVAILABLE ? Outage : Error)(body.hint ? `${body.error}. ${body.hint}` : body.error);
}
