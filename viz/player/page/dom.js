/* Small tools for building the page. Text from a trace only ever becomes a text node.
 * page.S joins these files into one script, so each may use what the earlier ones define. */
/* exported byId, make, tinted, counted, notify, remInPixels, fitType */

/** @typedef {Node | string} Child */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} selector a tag and its classes, as "span.item"
 * @param {...Child} children
 */
function make(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

/**
 * Gives an element the colours of a stream. Without one it stays grey.
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {Stream | undefined} stream
 */
function tinted(element, stream) {
  if (stream) {
    element.style.setProperty('--strong', stream.strong);
    element.style.setProperty('--pale', stream.pale);
  }
  return element;
}

const numberFormat = new Intl.NumberFormat('en');

/**
 * As "1,024 tasks", or the number alone.
 * @param {number} count
 * @param {string} [noun]
 */
function counted(count, noun) {
  return numberFormat.format(count) + (noun ? ` ${noun}${count === 1 ? '' : 's'}` : '');
}

function remInPixels() {
  return parseFloat(getComputedStyle(document.documentElement).fontSize);
}

/** @param {HTMLElement} element gets smaller type, in two stages, if it would have to scroll */
function fitType(element) {
  element.classList.remove('long', 'longer');
  for (const stage of ['long', 'longer']) {
    if (element.scrollHeight > element.clientHeight) element.classList.add(stage);
  }
}

/**
 * Shows a line above the story, or with no text hides it.
 * @param {'right' | 'wrong' | 'note'} tone
 * @param {...Child} text
 */
function notify(tone, ...text) {
  const verdict = byId('verdict');
  verdict.className = tone;
  verdict.hidden = text.length === 0;
  verdict.replaceChildren(...text);
}
