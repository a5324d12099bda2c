/* Draws the running callback's source, and the output so far. */
/* exported drawSource, forgetListings, drawOutput */

/** One group for each of these kinds. */
const TOKEN_KINDS = ['comment', 'string', 'call', 'keyword'];
const TOKEN = new RegExp([
  /(\/\*[^]*?(?:\*\/|$)|\/\/.*)/,
  /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/,
  /\b(strm_\w+)(?=\()/,
  /\b(if|else|for|while|do|switch|case|default|break|continue|goto|return|static|const|struct)\b/,
].map(part => part.source).join('|'), 'g');

/** @param {Func} func */
function colouredLines(func) {
  const lines = [make('span')];
  func.source.join('\n').split(TOKEN).forEach((token, i) => {
    const kind = TOKEN_KINDS[i % (TOKEN_KINDS.length + 1) - 1];
    (token || '').split('\n').forEach((piece, k) => {
      if (k > 0) lines.push(make('span'));
      if (piece) lines[lines.length - 1].append(kind ? make(`span.${kind}`, piece) : piece);
    });
  });
  return lines.map((line, i) => make('div.line', make('i', String(func.firstLine + i)), line));
}

/** @type {Map<Func, HTMLElement>} Each stays in the page, where it keeps its layout. */
const listings = new Map();

/** @param {Func} func */
function listingOf(func) {
  let listing = listings.get(func);
  if (!listing) {
    listing = make('div.listing.scrolls', ...func.source.length > 0 ? colouredLines(func)
      : [make('p.empty', 'The trace has no source for this callback. ',
        'That takes a build with -g, and the source file in its place during the run.')]);
    listings.set(func, listing);
    byId('source').append(listing);
    fitType(listing);
  }
  return listing;
}

function forgetListings() {
  listings.clear();
  byId('source').replaceChildren();
}

/**
 * The task's callback, unless the chosen moment is inside a fused call or a close_func.
 * @param {Scene} scene
 * @returns {{func?: Func, stream?: Stream}}
 */
function callbackOf({place, moments, focus, callee, now}) {
  if (place.moment !== undefined && focus[0].kind === 'close' && focus[0].func) return focus[0];
  const calls = moments.filter(m => m.kind === 'call' && m.stream === callee && m.index <= now);
  return calls.pop() || moments[0];
}

/** @param {Scene} scene */
function drawSource(scene) {
  const {func, stream} = callbackOf(scene), source = byId('source');
  /* A long name is cut short elsewhere. In the notation it is also the code that matters. */
  const isLong = stream !== undefined && (stream.name.length > 16 || stream.name.includes('{'));
  byId('stage').hidden = !isLong;
  tinted(byId('stage'), stream).textContent = stream ? stream.name : '';
  byId('source-note').replaceChildren(...func ? [
    ...callbackWords(isLong ? {func} : {func, stream}),
    func.file && ` · ${func.file}:${func.line}`,
  ] : []);
  source.hidden = !func;
  byId('welcome').hidden = !source.hidden;
  const chosen = func && listingOf(func);
  for (const listing of listings.values()) listing.classList.toggle('away', listing !== chosen);
}

/** @param {Scene} scene */
function drawOutput({now, focus}) {
  const output = byId('output');
  const room = Math.floor(output.clientHeight / parseFloat(getComputedStyle(output).lineHeight));
  const lines = linesUpTo(now, Math.max(room, 1));
  output.replaceChildren(...lines.map(({stream, text, moment}) => {
    const line = tinted(make(moment >= focus[0].index ? 'div.new' : 'div', text), stream);
    line.title = `${stream.name}: ${text}`;
    return line;
  }));
  if (lines.length === 0) {
    output.append(make('p.empty', run.hasItems ? 'No writer stream has written yet.'
      : 'This trace was recorded without text.'));
  }
}
