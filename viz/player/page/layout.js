/* Lays a pipeline out from left to right, in em. One too wide is folded like lines of text. */
/* exported SHAPES, layOut */

/**
 * A place in the grid: a stream, or a lane that lets an edge pass through a column.
 * @typedef {{stream?: Stream, next: Cell[], column: number, row: number, band: number,
 *   x: number, y: number, width: number}} Cell
 * @typedef {{edge: Edge, path: string, tip: string, x: number, y: number, leadsBack: boolean}}
 *   Route `tip` is where the path ends, and its label goes at x and y
 * @typedef {{cells: Cell[], routes: Route[], width: number, height: number, scale: number,
 *   shape: Shape}} Layout
 * @typedef {{name: string, height: number, widthFor: (letters: number) => number}} Shape of a node
 */

const LETTER = 0.61;
const ROW_GAP = 0.8;
const COLUMN_GAP = 3.9;
const GUTTER = 1.3; /* under each band, for edges that lead back to the left */
const MARGIN = 0.5;

/** @type {Record<string, Shape>} A long name takes two lines; a flat node is all one line. */
const SHAPES = {
  short: {name: 'short', height: 3.3, widthFor: letters => Math.max(7.2, 1.5 + LETTER * letters)},
  tall: {
    name: 'tall', height: 4.2,
    widthFor: letters =>
      Math.max(7.2, 1.5 + LETTER * (letters <= 14 ? letters : Math.min(21, letters / 2 + 6))),
  },
  flat: {name: 'flat', height: 1.7, widthFor: letters => 7 + LETTER * Math.min(letters, 18)},
};

/** @type {(stream?: Stream, column?: number) => Cell} */
const newCell = (stream, column = 0) =>
  ({stream, next: [], column, row: -1, band: 0, x: 0, y: 0, width: 0});

/**
 * Puts each stream to the right of its sources, except where an edge closes a cycle.
 * @param {Cell[]} cells
 * @param {Cell[][]} chains the two ends of each edge
 */
function assignColumns(cells, chains) {
  /** @type {Cell[]} */
  const order = [];
  const seen = new Set();
  /** @param {Cell} cell */
  const visit = cell => {
    if (seen.has(cell)) return;
    seen.add(cell);
    for (const [from, to] of chains) if (from === cell) visit(to);
    order.unshift(cell);
  };
  cells.forEach(visit);
  order.forEach((cell, i) => {
    for (const [from, to] of chains) {
      if (from === cell && order.indexOf(to) > i) to.column = Math.max(to.column, cell.column + 1);
    }
  });
}

/**
 * Gives each edge a lane in every column that it crosses.
 * @param {Cell[]} cells
 * @param {Cell[]} chain
 */
function addLanes(cells, chain) {
  const [from, to] = chain;
  if (to.column <= from.column) return;
  for (let column = from.column + 1; column < to.column; column++) {
    const lane = newCell(undefined, column);
    cells.push(lane);
    chain.splice(-1, 0, lane);
  }
  chain.slice(1).forEach((cell, i) => chain[i].next.push(cell));
}

/**
 * Centres each cell on its receivers, with the rows of a column at least one apart.
 * @param {Cell[][]} columns
 */
function assignRows(columns) {
  let freeRow = 0;
  /** @param {Cell} cell */
  const place = cell => {
    const rows = cell.next.flatMap(next => next.row < 0 ? [place(next)] : []);
    cell.row = rows.length > 0 ? (rows[0] + rows[rows.length - 1]) / 2 : freeRow++;
    return cell.row;
  };
  for (const cell of columns.flat()) if (cell.row < 0) place(cell);
  for (const column of columns) {
    column.sort((a, b) => a.row - b.row);
    column.slice(1).forEach((cell, i) => cell.row = Math.max(cell.row, column[i].row + 1));
  }
}

/**
 * Edges that cross a fold share one line, which is clear only if they share an end too.
 * @param {Cell[]} column
 */
function canFoldAfter(column) {
  const sources = column.filter(cell => cell.next.length > 0);
  return sources.length <= 1 || new Set(sources.flatMap(cell => cell.next)).size === 1;
}

/**
 * @param {Cell[][]} columns
 * @param {number} perBand a band has more only where it cannot be folded
 */
function bandsOf(columns, perBand) {
  const folds = columns.flatMap((column, i) => canFoldAfter(column) ? [i + 1] : []);
  const bands = [];
  for (let start = 0; start < columns.length;) {
    const later = folds.filter(end => end > start);
    const end = later.filter(one => one <= start + perBand).pop() || later[0];
    bands.push(columns.slice(start, end));
    start = end;
  }
  return bands;
}

/**
 * Sets positions. Returns the size, and where each gutter runs.
 * @param {Cell[][][]} bands
 * @param {boolean} hasCycle
 * @param {Shape} shape
 */
function fold(bands, hasCycle, shape) {
  const margin = MARGIN + (hasCycle || bands.length > 1 ? 1 : 0);
  const gutters = [], pitch = shape.height + ROW_GAP;
  let width = 0, top = MARGIN;
  for (const band of bands) {
    const rows = band.flat().map(cell => cell.row), topRow = Math.min(...rows);
    let x = margin;
    for (const column of band) {
      const widest =
        shape.widthFor(Math.max(...column.map(({stream}) => stream ? stream.name.length : 0)));
      for (const cell of column) {
        const y = top + (cell.row - topRow) * pitch + shape.height / 2;
        Object.assign(cell, {x, y, width: widest, band: gutters.length});
      }
      x += widest + COLUMN_GAP;
    }
    width = Math.max(width, x - COLUMN_GAP + margin);
    top += (Math.max(...rows) - topRow) * pitch + shape.height;
    gutters.push(top + GUTTER * 0.7);
    if (hasCycle || gutters.length < bands.length) top += GUTTER * 1.4;
  }
  return {width, height: top + MARGIN, gutters};
}

/**
 * From the right side of one cell to the left side of another.
 * @param {Cell} from
 * @param {Cell} to
 * @param {number[]} gutters
 */
function hop(from, to, gutters) {
  const start = from.x + from.width, end = to.x - 0.3;
  if (to.band === from.band && to.column > from.column) {
    /* Edges that fan out bend first and have their labels after, and others the other way round. */
    const fans = from.next.length > 1, bend = fans ? start : end - 1.6;
    return {
      path: `H${bend} C${bend + 0.9},${from.y} ${bend + 0.3},${to.y} ${bend + 1.2},${to.y} H${end}`,
      x: start + (fans ? 2.15 : from.y === to.y ? 1.7 : 1.15), y: fans ? to.y : from.y,
    };
  }
  const y = gutters[Math.min(from.band, to.band)];
  const down = y > from.y ? 0.3 : -0.3, up = to.y > y ? 0.3 : -0.3;
  return {
    path: `L${start},${from.y} h.3 q.3,0 .3,${down} V${y - down} q0,${down} -.3,${down} ` +
      `H${end - 0.6} q-.3,0 -.3,${up} V${to.y - up} q0,${up} .3,${up} H${end}`,
    x: end + 2, y,
  };
}

/**
 * @param {Edge} edge
 * @param {Cell[]} chain
 * @param {number[]} gutters
 * @returns {Route}
 */
function route(edge, chain, gutters) {
  const hops = chain.slice(1).map((cell, i) => hop(chain[i], cell, gutters));
  const from = chain[0], to = chain[chain.length - 1];
  const path = `M${from.x + from.width},${from.y} ${hops.map(one => one.path).join(' ')}`;
  const {x, y} = hops[0];
  return {edge, path, tip: `${to.x - 0.1},${to.y}`, x, y, leadsBack: to.column <= from.column};
}

/**
 * @param {Stream[]} shown at least one
 * @param {Edge[]} links edges between them
 * @param {{width: number, height: number}} room in rem
 * @param {Shape} shape
 * @returns {Layout} whose `scale` makes it fit
 */
function layOut(shown, links, room, shape) {
  const cells = shown.map(stream => newCell(stream));
  const chains = links.map(({from, to}) => [cells[shown.indexOf(from)], cells[shown.indexOf(to)]]);
  assignColumns(cells, chains);
  const hasCycle = chains.some(([from, to]) => to.column <= from.column);
  for (const chain of chains) addLanes(cells, chain);

  /** @type {Cell[][]} */
  const columns = [];
  for (const cell of cells) columns[cell.column] = [...columns[cell.column] || [], cell];
  assignRows(columns);

  let best = {perBand: columns.length, scale: 0};
  for (let perBand = columns.length; perBand > 0; perBand--) {
    const {width, height} = fold(bandsOf(columns, perBand), hasCycle, shape);
    const scale = Math.min(room.width / width, room.height / height, 1.35);
    if (scale > best.scale * 1.1) best = {perBand, scale};
  }
  const {width, height, gutters} = fold(bandsOf(columns, best.perBand), hasCycle, shape);
  const routes = links.map((edge, i) => route(edge, chains[i], gutters));
  return {cells, routes, width, height, scale: best.scale, shape};
}
