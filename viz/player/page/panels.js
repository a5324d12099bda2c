/* Draws the running callback's source, and the output so far. */
/* exported drawSource, drawOutput */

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

/** @type {Func | undefined | null} */
let funcOnShow = null;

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
  if (func === funcOnShow) return;
  funcOnShow = func;
  source.hidden = !func;
  byId('welcome').hidden = !source.hidden;
  if (func && func.source.length > 0) {
    source.replaceChildren(...colouredLines(func));
  } else {
    source.replaceChildren(make('p.empty', 'The trace has no source for this callback. ',
      'That takes a build with -g, and the source file in its place during the run.'));
  }
  source.scrollTop = 0;
  fitType(source);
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
