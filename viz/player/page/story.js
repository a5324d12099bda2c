/* Sets the narrator's sentences: the one that sums up the step, and one for each of its moments. */
/* exported drawStory, fitStory */

/** @param {Stream | undefined} stream */
function streamChip(stream) {
  const chip = tinted(make('span.chip', stream ? stream.name : 'no stream'), stream);
  chip.title = chip.textContent || '';
  return chip;
}

/**
 * @param {{func?: Func, stream?: Stream}} call
 * @returns {Child[]}
 */
function callbackWords({func, stream}) {
  const name = func ? func.name : '';
  if (stream && stream.name === name) return [streamChip(stream)];
  return stream ? [make('code', name), ' for ', streamChip(stream)] : [make('code', name)];
}

/** @type {Record<string, (moment: Moment) => Child[]>} */
const slots = {
  '{stream}': m => [streamChip(m.stream)],
  '{peer}': m => [streamChip(m.peer)],
  '{func}': m => [make('code', m.func ? m.func.name : '')],
  '{callback}': callbackWords,
  '{task}': m => [make('span.number', `task ${m.task ? m.task.id : ''}`)],
  '{item}': m => [m.item.startsWith('"') ? make('span.item', m.item) : m.item],
  '{detail}': m => [m.detail],
  '{step}': m => [linkTo(m.kind === 'exec' && m.task ? placeOfPush(m.task) : {step: m.step},
    'a', `step ${m.step}`)],
};

/**
 * @param {string} pattern as viz/narrate.h describes it
 * @param {Moment} moment
 */
function fill(pattern, moment) {
  return pattern.split(/(\{\w+\}|`[^`]+`)/).flatMap((part, i) => {
    if (i % 2 === 0) return [part];
    return part[0] === '`' ? [make('code', part.slice(1, -1))] : slots[part](moment);
  });
}

/**
 * @param {Moment} moment
 * @param {boolean} withWhy
 */
function sentence(moment, withWhy) {
  const what = make('span.what', ...fill(moment.what, moment));
  return withWhy ? [what, ' ', make('span.why', ...fill(moment.why, moment))] : [what];
}

/** @param {Scene} scene */
function drawStory({place, moments, now}) {
  byId('headline').replaceChildren(...sentence(moments[0], true));
  byId('moments').replaceChildren(...moments.slice(1).map((moment, i) => {
    const isChosen = place.moment === i + 1;
    const isNewWhy = !moments.slice(0, i + 1).some(earlier => earlier.why === moment.why);
    const line = make('li', make('span.actor', moment.actor),
      make('span', ...sentence(moment, isNewWhy || isChosen)));
    Object.assign(line.dataset, {moment: i + 1, kind: moment.kind, actor: moment.actor});
    line.classList.toggle('chosen', isChosen);
    line.classList.toggle('later', moment.index > now);
    return line;
  }));
}

/** Sets a long story in smaller type, and brings its chosen line into view. */
function fitStory() {
  const story = byId('story');
  fitType(story);
  const chosen = story.querySelector('.chosen');
  if (chosen) chosen.scrollIntoView({block: 'nearest'});
  else story.scrollTop = 0;
}
