// Numbers and times for people. What is not known is a dash.

const NOTHING = '–';
const numbers = new Intl.NumberFormat('en', {maximumFractionDigits: 1});

/** @param {?number} value */
export function number(value) {
  return value === null ? NOTHING : numbers.format(value);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} count of bytes */
export function size(count) {
  const power = Math.min(Math.floor(Math.log2(count || 1) / 10), 4);

  return `${number(count / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

/**
 * In its two largest units.
 * @param {?number} seconds
 */
export function span(seconds) {
  if (seconds === null) return NOTHING;

  const parts = [seconds / 86400, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60].map(Math.floor);
  const first = parts.findIndex(part => part > 0);

  return parts.map((part, index) => part > 0 && index <= first + 1 ? `${part}${'dhms'[index]}` : '')
    .filter(Boolean).join(' ') || '0s';
}

export function now() {
  return Date.now() / 1000;
}

/**
 * In the reader's time zone, with the day unless that is today.
 * @param {?number} time
 */
export function moment(time, withSeconds = false) {
  if (time === null) return NOTHING;

  const date = new Date(time * 1000);
  const clock = date.toTimeString().slice(0, withSeconds ? 8 : 5);

  if (date.toDateString() === new Date().toDateString()) return clock;
  return `${date.toLocaleDateString('en', {month: 'short', day: 'numeric'})} ${clock}`;
}

/**
 * Without its server.
 * @param {string} id
 */
export function shortId(id) {
  return id.split('.')[0];
}
