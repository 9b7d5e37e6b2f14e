// Keeps the panels current. Each fetches its document when the stream tells of a change, or the
// reader goes somewhere else, and never has more than one request under way.

import {Outage, ROOT} from './api.js';
import {showDetails} from './details.js';
import {box, byId, show} from './dom.js';
import {showGang} from './gang.js';
import {FILTERS, showJobs} from './jobs.js';
import {showMap} from './map.js';
import {linkTo, linkToJob, place} from './place.js';
import {showShares} from './shares.js';
import {showSummary} from './summary.js';
import {showTimeline} from './timeline.js';

const RETRY_MS = 5000;
const drawer = /** @type {HTMLDialogElement} */ (byId('drawer'));
/** @type {?EventSource} */
let stream = null;

/** @param {?string} text why what is shown is out of date */
function showOutage(text) {
  show('problem', text);
  show('status', text ? 'Not live' : 'Live');
  byId('problem').hidden = !text;
  document.body.dataset.live = String(!text);
}

/**
 * @param {string} id where a failure of its own is shown
 * @param {() => Promise<void>} draw
 */
function panel(id, draw) {
  let isBusy = false;
  let isStale = false;

  return async () => {
    isStale = true;
    if (isBusy) return;
    for (isBusy = true; isStale;) {
      isStale = false;
      await draw().catch(error => {
        if (error instanceof Outage) showOutage(error.message);
        else show(id, box('p.problem', error.message));
      });
    }
    isBusy = false;
  };
}

const panels = [
  panel('tiles', () => showSummary().then(() => {
    if (stream && stream.readyState === EventSource.OPEN) showOutage(null);
  })),
  panel('map', showMap), panel('jobs', showJobs), panel('timeline', showTimeline), panel('shares', showShares),
  panel('gang', showGang), panel('details', showDetails),
];

function refresh() {
  for (const update of panels) update();
}

// A browser has few connections to one site, so a hidden tab gives its own up.
function follow() {
  if (stream) stream.close();
  stream = document.hidden ? null : new EventSource(`${ROOT}events`);
  if (!stream) return;
  stream.addEventListener('change', refresh);
  stream.addEventListener('error', () => {
    showOutage('pbs_web cannot be reached');
    // By itself it tries again after a lost connection, but not after a refusal.
    if (stream && stream.readyState === EventSource.CLOSED) setTimeout(follow, RETRY_MS);
  });
}

/** @param {string} id */
function input(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

function takePlace() {
  const hasDetails = Boolean(place('job') || place('node'));

  for (const name of FILTERS) input(name).value = place(name) || '';
  if (hasDetails && !drawer.open) drawer.showModal();
  if (!hasDetails && drawer.open) drawer.close();
}

function switchTheme() {
  const isDark = getComputedStyle(document.documentElement).colorScheme === 'dark';

  localStorage.theme = document.documentElement.dataset.theme = isDark ? 'light' : 'dark';
}

for (const name of FILTERS) {
  input(name).addEventListener('input', () => {
    history.replaceState(null, '', linkTo({[name]: input(name).value || null, jobs: null}));
    refresh();
  });
}
input('lookup').addEventListener('keyup', event => {
  const id = input('lookup').value.trim();

  if (event.key !== 'Enter' || !id) return;
  input('lookup').value = '';
  location.hash = linkToJob(id);
});
drawer.addEventListener('click', event => {
  if (event.target === drawer || event.target === byId('close')) drawer.close();
});
drawer.addEventListener('close', () => {
  if (!drawer.open) location.hash = linkTo({job: null, node: null});
});
byId('theme').addEventListener('click', switchTheme);
document.addEventListener('visibilitychange', follow);
window.addEventListener('hashchange', () => {
  takePlace();
  refresh();
});
takePlace();
follow();
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
