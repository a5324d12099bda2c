/* Where the player is, and the buttons, keys and clock that move it. */

/** `perSecond` counts steps, except at the first speed, which goes sentence by sentence. */
const SPEEDS = [
  {name: 'by sentence', perSecond: 0.4},
  {name: '1 step/s', perSecond: 1},
  {name: '4 steps/s', perSecond: 4},
  {name: '20 steps/s', perSecond: 20},
  {name: '500 steps/s', perSecond: 500},
];

const stepInput = /** @type {HTMLInputElement} */ (byId('step'));
const speedInput = /** @type {HTMLSelectElement} */ (byId('speed'));
const guide = /** @type {HTMLDialogElement} */ (byId('guide'));
const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** @type {Place} */
let here = {step: run.from};
/** @type {Question | undefined} */
let question;
let isPredicting = false;
let clock = 0; /* the timer, while playing */

/* ---- Drawing ---- */

function draw() {
  const scene = sceneAt(here);
  drawMachine(scene);
  drawPipeline(scene);
  drawOutput(scene);
  drawStory(scene);
  drawQuestion(question);
  drawSource(scene);
  fitStory();
  pointChartAt(here);
  stepInput.value = String(here.step);
  byId('cause').toggleAttribute('disabled', here.step === 0);
}

function drawFrame() {
  const program = run.program === 'strm' ? 'run' : run.program;
  const range = `Steps ${counted(run.from)} to ${counted(run.to)} of ${counted(run.steps)}.`;
  document.title = `${program} · strm player`;
  byId('program').textContent = program;
  byId('engine').textContent = run.engine && `${run.engine} engine`;
  byId('partial').textContent = byId('partial').title = `Partial trace: ${run.partial}`;
  byId('partial').hidden = !run.partial;
  byId('window').append(`${range} For others: `,
    make('code', `strm play TRACE --from ${run.to < run.steps ? run.to + 1 : 0}`));
  byId('window').hidden = run.from === 0 && run.to === run.steps;
  byId('total').textContent = `of ${run.steps}`;
  byId('flow-column').classList.toggle('many', run.streams > 4);
  if (!run.hasIoThread) byId('io-title').textContent = 'epoll';
  if (run.from > 0) byId('output-note').textContent = `since step ${run.from}`;
  stepInput.style.width = `${String(run.to).length + 2}ch`;
  speedInput.append(...SPEEDS.map(({name}) => make('option', name)));
  speedInput.selectedIndex = 1;
}

/* ---- Moving ---- */

/**
 * @param {Place} place one outside the film stands for the nearest inside
 * @param {Question} [toAsk]
 */
function goTo(place, toAsk) {
  const step = Math.max(run.from, Math.min(place.step, run.to));
  const hasMoment = place.moment !== undefined && place.moment < momentsOf(step).length;
  const isQuick = clock !== 0 && SPEEDS[speedInput.selectedIndex].perSecond > 1;
  const slides = Math.abs(step - here.step) <= 1 && !isQuick && !reducedMotion.matches;
  const before = slides && cardPositions();
  here = {step, moment: hasMoment && step === place.step ? place.moment : undefined};
  question = toAsk;
  notify('note');
  draw();
  if (before) slideCards(before);
  keepInAddress(here);
}

/** @param {Place} place one that a link or the user has named, so it may be missing */
function visit(place) {
  goTo(place);
  if (place.step > run.steps) {
    notify('note', `There is no step ${place.step}: the last is step ${run.steps}.`);
  } else if (place.step !== here.step) {
    notify('note', `Step ${place.step} is not in this page. For one that has it: `,
      make('code', `strm play TRACE --at ${place.step}`));
  }
  fitStory();
}

/** @param {number} steps */
function stepBy(steps) {
  goTo({step: here.step + steps});
}

/** In predict mode, this asks first. Without an answer it goes on all the same. */
function next() {
  if (question) reveal(question);
  else if (here.moment !== undefined) stepBy(0);
  else if (isPredicting && here.step < run.to) goTo(here, askWhatRuns(here.step + 1));
  else stepBy(1);
}

function nextMoment() {
  const {step, moment = Infinity} = here;
  if (moment + 1 < momentsOf(step).length) goTo({step, moment: moment + 1});
  else if (step < run.to) goTo({step: step + 1, moment: 0});
}

function previousMoment() {
  const {step, moment = momentsOf(step).length - 1} = here;
  if (moment > 0) goTo({step, moment: moment - 1});
  else if (step > run.from) goTo({step: step - 1, moment: momentsOf(step - 1).length - 1});
}

/** Goes by the address, so that the browser's Back button returns. */
function goToCause() {
  const task = taskOf(here.step);
  if (task) location.hash = fragmentOf(placeOfPush(task));
}

/* ---- Predicting ---- */

/** @param {Question} asked */
function reveal({about, step}) {
  const toAsk = about === 'exec' ? askWhatIsPushed(step) : undefined;
  goTo(toAsk ? {step, moment: 0} : {step}, toAsk);
}

/** @param {number} index */
function answer(index) {
  const asked = question;
  if (!asked || index >= asked.choices.length) return;
  reveal(asked);
  judge(asked, asked.choices[index]);
  fitStory();
}

function togglePredicting() {
  isPredicting = !isPredicting;
  byId('predict').setAttribute('aria-pressed', String(isPredicting));
  byId('score').hidden = !isPredicting;
  document.body.classList.toggle('predicting', isPredicting);
  const asks = isPredicting && here.step < run.to;
  goTo({step: here.step}, asks ? askWhatRuns(here.step + 1) : undefined);
}

/* ---- Playing ---- */

function pause() {
  clearInterval(clock);
  clock = 0;
  byId('play').textContent = 'Play';
}

function play() {
  const {perSecond} = SPEEDS[speedInput.selectedIndex];
  const stride = Math.ceil(perSecond / 25);
  clearInterval(clock);
  clock = setInterval(() => {
    if (speedInput.selectedIndex === 0) nextMoment();
    else stepBy(stride);
    if (sceneAt(here).now === lastMomentOf(run.to)) pause();
  }, 1000 * stride / perSecond);
  byId('play').textContent = 'Pause';
}

function togglePlaying() {
  if (clock !== 0) return pause();
  if (here.step === run.to) goTo({step: run.from});
  play();
}

/** @param {number} change */
function changeSpeed(change) {
  speedInput.selectedIndex =
    Math.max(0, Math.min(speedInput.selectedIndex + change, SPEEDS.length - 1));
  if (clock !== 0) play();
}

/* ---- Buttons and keys ---- */

/** @type {(action: () => void) => () => void} */
const paused = action => () => {
  pause();
  action();
};

/** @type {{button?: string, keys: string[], action: () => void}[]} */
const CONTROLS = [
  {button: 'next', keys: ['ArrowRight', 'PageDown'], action: paused(next)},
  {button: 'back', keys: ['ArrowLeft', 'PageUp'], action: paused(() => stepBy(-1))},
  {button: 'first', keys: ['Home'], action: paused(() => goTo({step: run.from}))},
  {button: 'last', keys: ['End'], action: paused(() => goTo({step: run.to}))},
  {button: 'cause', keys: ['c', 'C'], action: paused(goToCause)},
  {button: 'predict', keys: ['p', 'P'], action: paused(togglePredicting)},
  {button: 'help', keys: ['?'], action: paused(() => guide.showModal())},
  {button: 'play', keys: [' '], action: togglePlaying},
  {keys: ['Shift+ArrowRight'], action: paused(() => stepBy(100))},
  {keys: ['Shift+ArrowLeft'], action: paused(() => stepBy(-100))},
  {keys: ['ArrowDown'], action: paused(nextMoment)},
  {keys: ['ArrowUp'], action: paused(previousMoment)},
  {keys: ['+', '='], action: () => changeSpeed(1)},
  {keys: ['-'], action: () => changeSpeed(-1)},
  ...[0, 1, 2, 3].map(index => ({keys: [String(index + 1)], action: () => answer(index)})),
];

/**
 * Whether the focused element has a use of its own for a key.
 * @param {KeyboardEvent} event
 */
function isTaken({target, key}) {
  const isVertical = key === 'ArrowUp' || key === 'ArrowDown';
  return guide.open || target === stepInput ||
    (isVertical && (target === speedInput || byId('source').contains(document.activeElement))) ||
    (key === ' ' && (target === speedInput || target instanceof HTMLButtonElement));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const name = (event.shiftKey && event.key.length > 1 ? 'Shift+' : '') + event.key;
  const control = CONTROLS.find(({keys}) => keys.includes(name));
  if (!control || event.ctrlKey || event.altKey || event.metaKey || isTaken(event)) return;
  event.preventDefault();
  control.action();
}

/** @param {MouseEvent} event */
function onStoryClick({target}) {
  const clicked = target instanceof Element && target.closest('a, [data-moment], [data-choice]');
  if (!(clicked instanceof HTMLElement)) return;
  const {moment, choice} = clicked.dataset;
  pause();
  if (choice) answer(Number(choice));
  if (moment) goTo({step: here.step, moment: here.moment === +moment ? undefined : +moment});
}

/** @param {PointerEvent} event */
function onScrub(event) {
  if (event.type === 'pointerdown') byId('chart').setPointerCapture(event.pointerId);
  if (!byId('chart').hasPointerCapture(event.pointerId)) return;
  pause();
  goTo({step: stepUnder(event)});
}

function listen() {
  for (const {button, action} of CONTROLS) {
    if (!button) continue;
    byId(button).addEventListener('click', action);
    /* A click leaves the focus where it was, so that Space goes on meaning play. */
    byId(button).addEventListener('mousedown', event => event.preventDefault());
  }
  addEventListener('keydown', onKey);
  addEventListener('hashchange', paused(() => visit(placeInAddress())));
  addEventListener('resize', () => {
    forgetLayouts();
    forgetListings();
    paintChart();
    draw();
  });
  byId('story').addEventListener('click', onStoryClick);
  byId('chart').addEventListener('pointerdown', onScrub);
  byId('chart').addEventListener('pointermove', onScrub);
  speedInput.addEventListener('change', () => changeSpeed(0));
  stepInput.addEventListener('focus', paused(() => stepInput.select()));
  stepInput.addEventListener('change', () => {
    visit({step: Math.max(0, Math.floor(stepInput.valueAsNumber) || 0)});
    stepInput.blur();
  });
}

drawFrame();
paintChart();
listen();
visit(placeInAddress());
