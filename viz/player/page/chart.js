/* The depth of the queue after each step, as a chart that is also the scrubber. */
/* exported paintChart, pointChartAt, stepUnder */

const stepCount = run.to - run.from + 1;
const depths = Array.from({length: stepCount}, (_, i) => depthAfter(run.from + i));
const deepest = depths.reduce((a, b) => Math.max(a, b));

/** One bar for each step, in the colour of its stream. Steps that share a pixel share a bar. */
function paintChart() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId('depths'));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const width = canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const bars = Math.min(stepCount, width), base = Math.round(height / 10);
  const gap = width / bars >= 6 ? Math.ceil(devicePixelRatio) : 0;
  for (let bar = 0; bar < bars; bar++) {
    const first = Math.floor(bar * stepCount / bars);
    const depth = Math.max(...depths.slice(first, Math.floor((bar + 1) * stepCount / bars)));
    const {stream = {strong: '#6b6b6b'}} = taskOf(run.from + first) || {};
    pen.fillStyle = width / bars >= 3 ? stream.strong : '#2450b8';
    const left = Math.round(bar * width / bars), right = Math.round((bar + 1) * width / bars);
    const tall = Math.ceil(0.9 * (height - base) * depth / Math.max(deepest, 1));
    pen.globalAlpha = 0.55;
    pen.fillRect(left, height - base - tall, right - left - gap, tall);
    pen.globalAlpha = 1;
    pen.fillRect(left, height - base, right - left - gap, base);
  }
  byId('chart-note').textContent = `Queue depth after each step, at most ${counted(deepest)}`;
}

/** @param {Place} place at its first moment, a step's bar is still to come */
function pointChartAt({step, moment}) {
  const chart = byId('chart'), within = moment === 0 ? 0 : 0.5;
  chart.style.setProperty('--at', `${100 * (step - run.from + within) / stepCount}%`);
  chart.setAttribute('aria-valuemin', String(run.from));
  chart.setAttribute('aria-valuemax', String(run.to));
  chart.setAttribute('aria-valuenow', String(step));
}

/** @param {PointerEvent} pointer */
function stepUnder({clientX}) {
  const {left, width} = byId('depths').getBoundingClientRect();
  return run.from + Math.floor(stepCount * (clientX - left) / width);
}
