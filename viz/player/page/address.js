/* Keeps the place in the address, as #step=7 or #step=7&moment=2. */
/* exported linkTo, placeInAddress, keepInAddress */

/* Browsers refuse a page that changes its address more than about three times a second for long. */
const MOST_QUICK_CHANGES = 40;
const CHANGE_MS = 500;

let quickChanges = 0;
let lateChange = 0;

/** @param {Place} place */
function fragmentOf({step, moment}) {
  return `#step=${step}` + (moment === undefined ? '' : `&moment=${moment}`);
}

/**
 * @param {Place} place
 * @param {string} selector
 * @param {...Child} children
 */
function linkTo(place, selector, ...children) {
  const link = make(selector, ...children);
  link.setAttribute('href', fragmentOf(place));
  return link;
}

/** @returns {Place} */
function placeInAddress() {
  const [, step, moment] = /^#step=(\d+)(?:&moment=(\d+))?/.exec(location.hash) || [];
  return {step: step ? Number(step) : run.at, moment: moment ? Number(moment) : undefined};
}

/** @param {Place} place */
function keepInAddress(place) {
  const change = () => history.replaceState(null, '', fragmentOf(place));
  clearTimeout(lateChange);
  if (quickChanges < MOST_QUICK_CHANGES) {
    quickChanges++;
    setTimeout(() => quickChanges--, MOST_QUICK_CHANGES * CHANGE_MS);
    change();
  } else {
    lateChange = setTimeout(change, CHANGE_MS);
  }
}
