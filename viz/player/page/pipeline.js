/* Draws the streams and their connections. Of a large graph, it draws the part that is at work. */
/* exported drawPipeline, forgetLayouts */

const MOST_NODES = 32;
const MOST_NEIGHBOURS = 2;
const ROOMY_SCALE = 0.72;
const LEAST_SCALE = 0.68;

const streamsInOrder = [...streams].sort((a, b) => a.id - b.id);

/** @type {Map<Stream, Edge[]>} */
const edgesAt = new Map(streams.map(stream => [stream, []]));
for (const edge of edges) {
  for (const end of new Set([edge.from, edge.to])) (edgesAt.get(end) || []).push(edge);
}

/** @type {Map<string, Layout>} by range of streamsInOrder */
const layouts = new Map();

function forgetLayouts() {
  layouts.clear();
}

/**
 * A few streams outside a part that feed it, or that it feeds: the busiest hubs first.
 * @param {Stream[]} part
 */
function neighboursOf(part) {
  /** @type {(stream: Stream) => Edge[]} */
  const around = stream => edgesAt.get(stream) || [];
  const ends = part.flatMap(stream => around(stream).slice(0, MOST_NODES))
    .flatMap(({from, to}) => [from, to]);
  return [...new Set(ends)].filter(stream => !part.includes(stream))
    .sort((a, b) => around(b).length - around(a).length).slice(0, MOST_NEIGHBOURS);
}

/**
 * Flat nodes are plainer, so they serve only where the others would be too small.
 * @param {Stream[]} shown
 * @param {Edge[]} links
 */
function bestLayout(shown, links) {
  const {clientWidth, clientHeight} = byId('pipeline'), rem = remInPixels();
  const room = {width: clientWidth / rem, height: clientHeight / rem};
  const shape = shown.some(({name}) => name.length > 16) ? SHAPES.tall : SHAPES.short;
  const usual = layOut(shown, links, room, shape);
  const flat = layOut(shown, links, room, SHAPES.flat);
  return usual.scale >= ROOMY_SCALE || usual.scale >= flat.scale ? usual : flat;
}

/**
 * @param {number} start
 * @param {number} end
 */
function layOutRange(start, end) {
  const key = `${start} ${end}`;
  let layout = layouts.get(key);
  if (!layout) {
    const part = streamsInOrder.slice(start, end);
    const shown = new Set([...part, ...neighboursOf(part)].sort((a, b) => a.id - b.id));
    const links = [...shown].flatMap(stream =>
      (edgesAt.get(stream) || []).filter(({from, to}) => from === stream && shown.has(to)));
    layout = bestLayout([...shown], links);
    layouts.set(key, layout);
  }
  return layout;
}

/**
 * Halves the streams, keeping the half with `wanted`, until they can be read.
 * @param {Stream} wanted
 */
function legibleLayout(wanted) {
  const index = bisect(streams.length, i => streamsInOrder[i].id < wanted.id);
  let start = 0, end = streams.length;
  while (end - start > 1 &&
    (end - start > MOST_NODES || layOutRange(start, end).scale < LEAST_SCALE)) {
    const middle = (start + end) >> 1;
    if (index < middle) end = middle;
    else start = middle;
  }
  return layOutRange(start, end);
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function makeSvg(tag, attributes) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, number>} lengths in em
 */
function sized(element, lengths) {
  for (const [name, em] of Object.entries(lengths)) element.style.setProperty(name, `${em}em`);
  return element;
}

/**
 * @param {Stream} stream
 * @param {Scene} scene
 */
function activityOf(stream, {running, callee, focus, place}) {
  if (stream === (callee || (running && running.stream))) {
    return place.moment === undefined ? 'ran' : 'running';
  }
  return focus.some(m => m.kind === 'call' && m.stream === stream) ? 'called' : '';
}

/**
 * @param {Cell} cell
 * @param {Shape} shape
 * @param {Stream} stream
 * @param {Scene} scene
 */
function drawNode({x, y, width}, {height}, stream, scene) {
  const state = stateOf(stream, scene.now), queued = queuedFor(stream, scene.now);
  const activity = activityOf(stream, scene);
  const caption = state !== 'open' && state !== 'unborn' ? state
    : queued > 0 ? `${counted(queued)} queued` : stream.role;
  const node = make('div.node', make('div.name', stream.name), make('div.caption', caption));
  if (activity) node.append(make('div.tag', activity));
  Object.assign(node.dataset, {stream: stream.id, state, role: stream.role, activity});
  node.title = `${stream.name} (${stream.role})`;
  sized(node, {left: x, top: y - height / 2, width, height});
  return tinted(node, stream);
}

/** @param {number} count */
function briefly(count) {
  if (count < 1e3) return String(count);
  return count < 1e6 ? `${Math.floor(count / 1e3)}k` : `${Math.floor(count / 1e6)}M`;
}

/**
 * @param {Route} route
 * @param {Scene} scene
 * @param {SVGElement} svg
 * @returns {HTMLElement[]} its label; edges that lead back share a lane, so only a busy one has it
 */
function drawEdge({edge, path, tip, x, y, leadsBack}, {now, focus}, svg) {
  const items = itemsOn(edge, now);
  if (items < 0) return [];
  const isBusy = focus.some(m => m.peer === edge.from && m.stream === edge.to &&
    (m.kind === 'push' || m.kind === 'call'));
  const group = tinted(makeSvg('g', {class: isBusy ? 'edge busy' : 'edge'}), edge.from);
  group.append(makeSvg('path', {d: path}),
    makeSvg('path', {class: 'head', d: `M${tip} l-.55,-.3 v.6 z`}));
  svg[isBusy ? 'append' : 'prepend'](group);
  if (items === 0 || (leadsBack && !isBusy)) return [];
  const label = make(isBusy ? 'div.count.busy' : 'div.count', make('span', briefly(items)));
  label.title = `${counted(items, 'item')} so far`;
  return [tinted(sized(label, {left: x, top: y}), edge.from)];
}

/** @param {Scene} scene */
function drawPipeline(scene) {
  if (streams.length === 0) {
    byId('pipeline').replaceChildren(make('p.empty', 'There are no streams.'));
    return;
  }
  const subject = [...scene.focus, ...scene.moments].find(moment => moment.stream);
  const {cells, routes, width, height, scale, shape} =
    legibleLayout(subject && subject.stream || streamsInOrder[0]);
  const svg = makeSvg('svg', {viewBox: `0 0 ${width} ${height}`});
  const labels = new Map(routes.flatMap(one =>
    drawEdge(one, scene, svg).map(label => [`${one.x} ${one.y}`, label]))).values();
  const nodes =
    cells.flatMap(cell => cell.stream ? [drawNode(cell, shape, cell.stream, scene)] : []);
  const drawing =
    sized(make(`div.drawing.${shape.name}`, svg, ...labels, ...nodes), {width, height});
  drawing.style.fontSize = `${scale}rem`;
  byId('pipeline').replaceChildren(drawing);
  byId('pipeline-note').textContent = nodes.length < run.streams
    ? `${nodes.length} of ${counted(run.streams, 'stream')}, around the one at work`
    : 'numbers count the items so far';
}
