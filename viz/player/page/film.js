/* Reads the film that viz/player/film.h describes, and looks up the scene at any moment. */
/* exported edges, stateOf, queuedFor, itemsOn, depthAfter, sceneAt, placeOfPush, linesUpTo */

/**
 * @template T
 * @typedef {(number | T)[]} Track moment, value, moment, value, ...
 */

/**
 * @typedef {{program: string, engine: string, partial: string, from: number, to: number,
 *   at: number, steps: number, streams: number, hasItems: boolean, hasIoThread: boolean}} Run
 * @typedef {{name: string, file: string, line: number, firstLine: number, source: string[]}} Func
 * @typedef {{id: number, name: string, role: string, strong: string, pale: string,
 *   state: Track<number>, queued: Track<number>}} Stream
 * @typedef {{from: Stream, to: Stream, items: Track<number>}} Edge
 * @typedef {{id: number, func: Func, stream?: Stream, item: string, pushStep: number}} Task
 * @typedef {{stream: Stream, func: Func, what: string}} Wait
 * @typedef {{stream: Stream, text: string, moment: number}} Line
 * @typedef {{index: number, kind: string, actor: string, what: string, why: string,
 *   stream?: Stream, peer?: Stream, func?: Func, task?: Task, item: string, detail: string,
 *   step: number}} Moment
 * @typedef {{count: number, front: Task[], back: Task[]}} Tasks a long list has no middle
 * @typedef {{step: number, moment?: number}} Place a whole step, or one of its moments, from 0
 */

/**
 * All that is on the screen at one place.
 * @typedef {object} Scene
 * @property {Place} place
 * @property {number} now the moment whose state is shown
 * @property {Moment[]} moments all those of the step
 * @property {Moment[]} focus those to point out: the whole step, or the one moment
 * @property {Task} [running]
 * @property {Stream} [callee] the stream of a fused call
 * @property {string} loop
 * @property {Tasks} queue
 * @property {Tasks} held
 * @property {Wait[]} waits the first few
 * @property {number} waitCount
 */

/**
 * Numbers in these rows are places in the other lists.
 * @type {{run: Run, texts: string[], funcs?: Func[], phrases: number[][], moments: number[][],
 *   streams?: [number[], number[], number, string, number, number, number][],
 *   edges?: [number[], number, number][], tasks?: number[][],
 *   output?: [number, number, string, number][], waitLists: [number, ...number[][]][],
 *   queue: Track<number[]>, held: Track<number[]>, waits: Track<number>, loop: Track<number>,
 *   callee: Track<number>}}
 */
const film = JSON.parse(byId('film').textContent || '');
const {run, texts, funcs = []} = film;

/** @type {Stream[]} */
const streams = (film.streams || []).map(([state, queued, id, name, role, strong, pale]) =>
  ({id, name, role: texts[role], strong: texts[strong], pale: texts[pale], state, queued}));

/** @type {Edge[]} */
const edges = (film.edges || []).map(([items, from, to]) =>
  ({from: streams[from], to: streams[to], items}));

/** @type {Map<number, Task>} */
const tasks = new Map((film.tasks || []).map(([id, func, stream, item, pushStep]) =>
  [id, {id, func: funcs[func], stream: streams[stream], item: texts[item], pushStep}]));

/** The first moment of each step, and then the number of moments. */
const stepStarts = film.moments
  .flatMap(([phrase], index) => index === 0 || texts[film.phrases[phrase][2]] === 'exec'
    ? [index] : [])
  .concat(film.moments.length);

/**
 * How many of the first `count` numbers pass a test that only the earlier ones pass.
 * @param {number} count
 * @param {(index: number) => boolean} passes
 */
function bisect(count, passes) {
  let low = 0;
  while (low < count) {
    const middle = (low + count) >> 1;
    if (passes(middle)) low = middle + 1;
    else count = middle;
  }
  return low;
}

/**
 * @template T
 * @param {Track<T>} track
 * @param {number} now
 * @param {T} before the value until the track begins
 * @returns {T}
 */
function valueAt(track, now, before) {
  const changes = bisect(track.length / 2, i => Number(track[2 * i]) <= now);
  return changes === 0 ? before : /** @type {T} */ (track[2 * changes - 1]);
}

/** @type {(stream: Stream, now: number) => string} */
const stateOf = (stream, now) => texts[valueAt(stream.state, now, 0)] || 'unborn';

/** @type {(stream: Stream, now: number) => number} */
const queuedFor = (stream, now) => valueAt(stream.queued, now, 0);

/** @type {(edge: Edge, now: number) => number} -1 until it is connected */
const itemsOn = (edge, now) => valueAt(edge.items, now, -1);

/** @type {(step: number) => number} */
const lastMomentOf = step => stepStarts[step - run.from + 1] - 1;

/** @type {(step: number) => Task | undefined} */
const taskOf = step => tasks.get(film.moments[stepStarts[step - run.from]][1]);

/** @type {(runs: number[]) => number} */
const lengthOf = runs => runs.reduce((sum, n, i) => sum + (i % 2) * n, 0);

/** @type {(step: number) => number} */
const depthAfter = step => lengthOf(valueAt(film.queue, lastMomentOf(step), []));

/**
 * @param {number} index
 * @returns {Moment}
 */
function momentAt(index) {
  const [phrase, id = 0, item = 0, detail = 0, step = 0] = film.moments[index];
  const [what, why, kind, actor, stream, peer, func] = film.phrases[phrase];
  const task = tasks.get(id);
  return {
    index, task, kind: texts[kind], actor: texts[actor], what: texts[what], why: texts[why],
    stream: streams[stream], peer: streams[peer], func: funcs[func], detail: texts[detail],
    item: task ? task.item : texts[item],
    step: task && texts[kind] === 'exec' ? task.pushStep : step,
  };
}

/** @param {number} step */
function momentsOf(step) {
  const first = stepStarts[step - run.from];
  return Array.from({length: lastMomentOf(step) - first + 1}, (_, i) => momentAt(first + i));
}

/**
 * @param {number[]} runs first task, length, ...; a run from task 0 is the missing middle
 * @returns {Tasks}
 */
function tasksOf(runs) {
  /** @type {Tasks} */
  const list = {count: lengthOf(runs), front: [], back: []};
  let part = list.front;
  for (let i = 0; i < runs.length; i += 2) {
    if (runs[i] === 0) part = list.back;
    for (let id = runs[i]; id > 0 && id < runs[i] + runs[i + 1]; id++) {
      part.push(/** @type {Task} */ (tasks.get(id)));
    }
  }
  return list;
}

/**
 * @param {Place} place
 * @returns {Scene}
 */
function sceneAt(place) {
  const moments = momentsOf(place.step);
  const focus = place.moment === undefined ? moments : [moments[place.moment]];
  const now = focus[focus.length - 1].index;
  const loop = texts[valueAt(film.loop, now, 0)];
  const [waitCount, ...waits] = film.waitLists[valueAt(film.waits, now, 0)];
  return {
    place, now, moments, focus, loop, waitCount,
    running: place.moment === undefined || loop === 'running' ? taskOf(place.step) : undefined,
    callee: place.moment === undefined ? undefined : streams[valueAt(film.callee, now, -1)],
    queue: tasksOf(valueAt(film.queue, now, [])),
    held: tasksOf(valueAt(film.held, now, [])),
    waits: waits.map(([stream, func, what]) =>
      ({stream: streams[stream], func: funcs[func], what: texts[what]})),
  };
}

/**
 * @param {Task} task
 * @returns {Place} its step alone, if the film does not have the push
 */
function placeOfPush(task) {
  const step = task.pushStep;
  const moment = step < run.from ? -1
    : momentsOf(step).findIndex(m => m.kind === 'push' && m.task === task);
  return moment < 0 ? {step} : {step, moment};
}

/**
 * The last lines that have been written. A line may have gone out in several pieces.
 * @param {number} now
 * @param {number} most
 */
function linesUpTo(now, most) {
  const pieces = film.output || [];
  const end = bisect(pieces.length, i => pieces[i][0] <= now);
  /** @type {Line[]} */
  const lines = [];
  let isOpen = false;
  for (const [moment, stream, text, ends] of pieces.slice(Math.max(0, end - 8 * most), end)) {
    const last = lines[lines.length - 1];
    const start = isOpen && last.stream === streams[stream] ? last.text : '';
    if (start) lines.pop();
    lines.push({stream: streams[stream], text: start + text, moment});
    isOpen = !ends;
  }
  return lines.slice(-most);
}
