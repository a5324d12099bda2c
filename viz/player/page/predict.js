/* Predict mode's questions. The right answer is what the recorded run did. */
/* exported askWhatRuns, askWhatIsPushed, drawQuestion, judge */

/**
 * @typedef {Task | undefined} Choice no task stands for "nothing"
 * @typedef {{text: string, choices: Choice[], answer: Choice, about: 'exec' | 'push',
 *   step: number}} Question
 */

const MOST_CHOICES = 4;
const score = {right: 0, asked: 0};

/** @param {number} step the tasks that run around it make likely wrong answers */
function tasksNear(step) {
  return [1, -1, 2, -2, 3, -3, 4, -4, 5, -5].map(distance => step + distance)
    .filter(near => near >= run.from && near <= run.to)
    .flatMap(near => taskOf(near) || []);
}

/**
 * The first few that differ, in an order that does not give the answer away.
 * @param {Choice[]} candidates
 */
function choicesAmong(candidates) {
  /** @type {(choice: Choice) => string} */
  const key = choice => choice ? `${choice.func.name} ${choice.stream && choice.stream.id}` : '~';
  return candidates.filter((one, i) => candidates.findIndex(c => key(c) === key(one)) === i)
    .slice(0, MOST_CHOICES).sort((a, b) => key(a) < key(b) ? -1 : 1);
}

/**
 * @param {number} step the one that is about to be shown
 * @returns {Question}
 */
function askWhatRuns(step) {
  const answer = taskOf(step), queued = sceneAt({step: step - 1}).queue.front;
  const choices = choicesAmong([answer, ...[...queued].reverse(), ...tasksNear(step)]);
  return {text: 'What does the loop run next?', choices, answer, about: 'exec', step};
}

/**
 * @param {number} step
 * @returns {Question | undefined} none if the trace ends too soon to tell
 */
function askWhatIsPushed(step) {
  const moments = momentsOf(step);
  const pushed = moments.filter(m => m.kind === 'push' && m.actor === 'task').map(m => m.task);
  if (pushed.length === 0 && moments.some(m => m.kind === 'cut')) return undefined;
  const choices = choicesAmong([pushed[0], undefined, ...pushed, ...tasksNear(step)]);
  return {text: 'What does it push first?', choices, answer: pushed[0], about: 'push', step};
}

/** @type {(choice: Choice) => Child[]} */
const choiceWords = choice => choice ? callbackWords(choice) : ['nothing'];

/** @param {Question | undefined} question */
function drawQuestion(question) {
  byId('question').hidden = !question;
  byId('moments').hidden = Boolean(question);
  if (!question) return;
  const buttons = question.choices.map((choice, i) => {
    const button = make('button', make('kbd', String(i + 1)), make('span', ...choiceWords(choice)));
    button.dataset.choice = String(i);
    return button;
  });
  byId('question').replaceChildren(make('h3', question.text), make('div', ...buttons));
}

/**
 * Scores an answer, and says whether it was right.
 * @param {Question} question
 * @param {Choice} choice
 */
function judge({answer, about}, choice) {
  const isRight = choice === answer;
  const truth = about === 'exec'
    ? ['The loop takes the task at ', make('code', 'fo'), ': ', ...choiceWords(answer), '.']
    : ['It pushes ', ...choiceWords(answer), answer ? ' first.' : '.'];
  score.asked++;
  score.right += Number(isRight);
  byId('score').textContent = `${score.right} of ${score.asked} right`;
  notify(isRight ? 'right' : 'wrong', make('b', isRight ? '✓ Right. ' : '✗ No. '), ...truth);
}
