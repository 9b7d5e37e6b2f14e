// Each one's part of recent use, against their target.

import {get} from './api.js';
import {box, element, show} from './dom.js';
import {number} from './format.js';
import {empty, meter, pager, tabs} from './parts.js';
import {place} from './place.js';

/** @typedef {import('./api.js').Share} Share */

const LIMIT = 8;
const KINDS = ['user', 'group', 'account', 'queue', 'qos'];

/**
 * @param {Share} share
 * @param {number} whole the percentage that fills a bar
 */
function row({name, usage_percent: usage, target}, whole) {
  return box(target && target.missed && usage > target.percent ? 'div.share.over' : 'div.share',
    box('span', name),
    box('span', `${number(usage)}%`, target && box('small', ` ${target.kind} ${number(target.percent)}%`)),
    meter(usage, whole, target && element('i', {'--at': target.percent / whole})));
}

export async function showShares() {
  const kind = place('kind') || KINDS[0];

  show('kinds', tabs(KINDS, kind, choice => ({kind: choice, shares: null})));

  const page = /** @type {import('./api.js').Paged & {policy: string, shares: Share[]}} */ (
    await get('shares', {kind, offset: place('shares'), limit: LIMIT}));
  const figures = page.shares.flatMap(share => [share.usage_percent, share.target ? share.target.percent : 0]);
  const whole = 1.05 * Math.max(1, ...figures);

  show('shares', ...page.shares.map(share => row(share, whole)),
    !page.shares.length && empty('No use has been counted.'),
    page.policy === 'off' && box('div.foot', 'Fair share is off, so no use is being counted.'),
    pager(page, LIMIT, 'shares'));
}
