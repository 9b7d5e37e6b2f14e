// Reservations, and the next jobs to start, against time.

import {get} from './api.js';
import {box, element, show} from './dom.js';
import {counted, moment, now, shortId} from './format.js';
import {empty, legend, pager} from './parts.js';
import {linkToJob, place} from './place.js';

/** @typedef {import('./api.js').Reservation} Reservation */
/** @typedef {(time: number) => number} Scale from a time to a part of the width */

const LIMIT = 12;
const HOUR = 3600;
const MOST_TICKS = 5;
const STEPS = [1 / 12, 1 / 4, 1 / 2, 1, 2, 3, 6, 12, 24, 48, 168].map(hours => hours * HOUR);

/**
 * Round times of the reader's day.
 * @param {number} from
 * @param {number} to
 */
function ticks(from, to) {
  const least = (to - from) / MOST_TICKS;
  const step = STEPS.find(each => each >= least) || Math.ceil(least / (24 * HOUR)) * 24 * HOUR;
  const zone = new Date().getTimezoneOffset() * 60;
  const times = [];

  for (let time = Math.ceil((from - zone) / step) * step + zone; time < to; time += step) times.push(time);
  return times;
}

/**
 * @param {Reservation} entry
 * @param {Scale} scale
 */
function row(entry, scale) {
  const period = `${moment(entry.start_time)} to ${entry.end_time === null ? 'no end' : moment(entry.end_time)}`;
  const about = [entry.cpus !== null && counted(entry.cpus, 'CPU'), entry.users.join(', ')].filter(Boolean).join(' · ');
  const name = entry.kind === 'job' ? element('a', {href: linkToJob(entry.id)}, shortId(entry.id)) : box('b', entry.id);

  return box('div.booking',
    box('div.label', name, ' ', box('bdi', entry.title), box('small', about)),
    box('div.track', element(`div.bar.${entry.kind}`, {
      '--from': scale(entry.start_time), '--to': entry.end_time === null ? 1 : scale(entry.end_time),
      'title': period, 'role': 'img', 'aria-label': period,
    })));
}

/** @param {Reservation[]} entries */
function chart(entries) {
  const from = now();
  const ends = entries.map(entry => entry.end_time || entry.start_time + (entry.start_time - from) / 4);
  const to = Math.max(from + HOUR, ...ends);
  /** @type {Scale} */
  const scale = time => Number(Math.max((time - from) / (to - from), 0).toFixed(4));
  const marks = ticks(from, to).filter(time => scale(time) > 0.1 && scale(time) < 0.8);

  return box('div.chart',
    box('div.booking', box('div'), box('div.axis', element('span', {'--at': 0}, 'now'),
      ...marks.map(time => element('span', {'--at': scale(time)}, moment(time))))),
    ...entries.map(entry => row(entry, scale)),
    box('div.foot', legend(['reservation', 'reservation'], ['job', 'set aside for a job'])));
}

export async function showTimeline() {
  const page = /** @type {import('./api.js').Paged & {reservations: Reservation[]}} */ (
    await get('reservations', {offset: place('reservations'), limit: LIMIT}));

  show('timeline', page.reservations.length ? chart(page.reservations) : empty('Nothing is reserved.'),
    pager(page, LIMIT, 'reservations'));
}
