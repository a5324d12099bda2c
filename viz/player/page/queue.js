/* Draws the loop, the queue that it takes from, and the waits that will add to that. */
/* exported drawMachine, cardPositions, slideCards */

const CARD_EM = 9.4; /* the least width of a card, with the arrow after it */
const LEAST_CARD_SCALE = 0.68; /* cards shrink this far before the middle ones are folded */
const FOLDED_SCALE = 0.85;

/**
 * @param {Task} task
 * @param {string} selector
 * @param {...Child} children
 */
function taskLink(task, selector, ...children) {
  const link = tinted(linkTo(placeOfPush(task), selector, ...children), task.stream);
  link.dataset.task = String(task.id);
  link.title = `task ${task.id}: ${task.func.name} for ` +
    `${task.stream ? task.stream.name : 'no stream'}, pushed in step ${task.pushStep}`;
  return link;
}

/**
 * @param {Task} task
 * @param {Scene} scene
 */
function drawCard(task, {focus, place}) {
  const card = taskLink(task, 'a.card',
    make('span.number', `task ${task.id}`),
    make('span.func', task.func.name),
    make('span.for', task.stream ? task.stream.name : 'no stream'),
    make(task.item.startsWith('"') ? 'span.load.quoted' : 'span.load', task.item));
  card.classList.toggle('new', place.moment === undefined ? task.pushStep === place.step
    : focus[0].kind === 'push' && focus[0].task === task);
  return card;
}

/**
 * Tasks as thin stripes, which still show whose they are.
 * @param {Task[]} front
 * @param {number} missing
 * @param {Task[]} back
 */
function drawFolded(front, missing, back) {
  /** @param {Task} task */
  const stripe = task => Object.assign(taskLink(task, 'a.stripe'), {tabIndex: -1});
  const gap = missing > 0 ? [make('span.gap', '…')] : [];
  return make('div.folded', make('div.stripes', ...front.map(stripe), ...gap, ...back.map(stripe)),
    make('span', `${counted(front.length + missing + back.length)} more`));
}

/** @param {Scene} scene */
function drawQueue(scene) {
  const {count, front, back} = scene.queue, queue = byId('queue');
  const room = queue.clientWidth / remInPixels() / CARD_EM;
  const fits = count <= Math.max(2, room / LEAST_CARD_SCALE) && back.length === 0;
  queue.style.fontSize = `${fits ? Math.min(1, room / Math.max(count, 1)) : FOLDED_SCALE}rem`;
  /** @param {Task} task */
  const slot = task => make('div.slot', drawCard(task, scene));
  let parts;
  if (fits) {
    parts = front.map(slot);
  } else {
    const cards = Math.max(1, Math.min(front.length - 2, Math.floor(room / FOLDED_SCALE) - 2));
    const known = [...front, ...back], last = known.length - 1;
    const folded = drawFolded(known.slice(cards, Math.min(front.length, last)),
      count - known.length, back.slice(0, -1));
    parts = [...known.slice(0, cards).map(slot), folded, slot(known[last])];
  }
  if (count > 0) {
    parts[0].append(make('code.end.fo', 'fo'));
    parts[parts.length - 1].append(make('code.end.fi', 'fi'));
  }
  queue.dataset.depth = String(count);
  queue.replaceChildren(...count > 0 ? parts
    : [make('p.empty', 'empty: ', make('code', 'fo'), ' and ', make('code', 'fi'), ' are NULL')]);
  byId('queue-note').textContent = count === 0 ? 'of tasks: callbacks that wait for their turn'
    : `${counted(count, 'task')}, oldest first`;
}

/** @param {Scene} scene */
function drawHeld({held}) {
  byId('held').replaceChildren(...held.front.slice(0, 1).map(task =>
    taskLink(task, 'a.chip', `${counted(held.count)} held aside`)));
}

/** @param {Scene} scene what became of the loop after the task, if that is worth a word */
function sequelOf({loop, focus}) {
  if (loop === 'running') return focus.some(m => m.kind === 'cut') ? 'and the trace ends' : '';
  if (loop === 'ended') return 'and then ended';
  if (loop === 'asleep') return 'and then fell asleep';
  return focus.some(m => m.kind === 'wake') ? 'then slept, and woke' : '';
}

/** @param {Scene} scene */
function drawLoop(scene) {
  const {running, loop, place} = scene;
  byId('loop-note').textContent = !running ? '' : place.moment === undefined ? 'ran' : 'runs';
  byId('loop').dataset.state = loop;
  byId('loop').replaceChildren(...running
    ? [drawCard(running, scene), make('span.sequel', sequelOf(scene))] : [make('p.state', loop)]);
}

/** @param {Scene} scene */
function drawWaits({waits, waitCount, focus}) {
  const ended = focus.filter(m => m.kind === 'push' && m.actor === 'I/O');
  const rows = [
    ...ended.map(m => tinted(make('li.ready', make('b', `✓ ${m.detail}`),
      make('span', 'pushed ', ...callbackWords(m))), m.stream)),
    ...waits.map(wait => tinted(make('li', make('b', wait.what),
      make('span', 'then ', ...callbackWords(wait))), wait.stream)),
  ].slice(0, 2);
  byId('waits').replaceChildren(...rows.length > 0 ? rows
    : [make('li.none', 'no descriptor, no timer')]);
  byId('io-note').textContent = waitCount === 0 && ended.length > 0 ? 'ended a wait'
    : `waits for ${waitCount === 0 ? 'nothing' : counted(waitCount, 'thing')}`;
  byId('io-flow').classList.toggle('busy', ended.length > 0);
}

/** @param {Scene} scene */
function drawMachine(scene) {
  drawQueue(scene);
  drawLoop(scene);
  drawHeld(scene);
  drawWaits(scene);
}

/** @returns {HTMLElement[]} */
const allCards = () => Array.from(document.querySelectorAll('#machine .card'));

function cardPositions() {
  return new Map(allCards().map(card => [card.dataset.task, card.getBoundingClientRect().left]));
}

/**
 * Moves each card from where it was. New ones come in from the right, a little later.
 * @param {Map<string | undefined, number>} before
 */
function slideCards(before) {
  const after = cardPositions();
  for (const card of allCards()) {
    const was = before.get(card.dataset.task), is = after.get(card.dataset.task) || 0;
    const start = was === undefined ? {transform: 'translateX(3rem)', opacity: 0}
      : {transform: `translateX(${was - is}px)`};
    card.animate([start, {transform: 'none', opacity: 1}],
      {duration: 260, delay: was === undefined ? 160 : 0, easing: 'ease-out', fill: 'backwards'});
  }
}
