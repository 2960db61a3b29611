import { diffArrays } from 'diff';
import { html } from 'hono/html';
import type { Change } from '../wikitext/edit/fixes.ts';
import type { Html } from './page.ts';

/** Characters of unchanged text on each side of a change. A line of wikitext is a whole paragraph. */
const AROUND = 140;
/** Past this many changed words, whole lines are shown as replaced, which bounds the time. */
const MAX_CHANGES = 400;

const wordsOf = (text: string): string[] => text.match(/[^\s|{}<>[\]]+|[\s\S]/g) ?? [];

function abridged(text: string, isFirst: boolean, isLast: boolean): string {
  if (text.length <= AROUND * (isFirst || isLast ? 1 : 2) + 20) return text;
  return `${isFirst ? '' : `${text.slice(0, AROUND)} `}…${isLast ? '' : ` ${text.slice(-AROUND)}`}`;
}

function marked(before: string, after: string): Html[] {
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MAX_CHANGES });
  if (!parts) return [html`<del>${before}</del>\n<ins>${after}</ins>`];
  return parts.map(({ added, removed, value }, at) => {
    const text = value.join('');
    if (added) return html`<ins>${text}</ins>`;
    return removed ? html`<del>${text}</del>` : html`${abridged(text, at === 0, at === parts.length - 1)}`;
  });
}

/** A unified diff without context, with the changed words marked. */
export function showDiff(patch: string): Html[] {
  return patch
    .split(/^(?=@@ )/m)
    .slice(1)
    .map((hunk) => {
      const [head = '', ...lines] = hunk.split('\n');
      const side = (sign: string): string =>
        lines.flatMap((line) => (line[0] === sign ? [line.slice(1)] : [])).join('\n');
      return html`<div class="diff"><span class="line">Line ${/\+(\d+)/.exec(head)?.[1]}</span><pre>${marked(side('-'), side('+'))}</pre></div>`;
    });
}

function sidesOf(trace: Change['traces'][number]): [before: string | undefined, after: string] {
  if ('param' in trace) return [trace.was?.trim(), trace.value];
  if ('formerAddress' in trace) return [trace.formerAddress, trace.address];
  if ('formerName' in trace) return [`|${trace.formerName}=`, `|${trace.name}=`];
  return 'dropped' in trace ? [trace.dropped.trim(), ''] : [trace.removed, trace.added];
}

/** What a saved edit wrote into one citation. */
export function showChange({ traces }: Change): Html {
  const parts = traces.map((trace) => {
    const [before, after] = sidesOf(trace);
    return html`${'param' in trace && `|${trace.param}=`}${before && html`<del>${before}</del>`}${after && html`<ins>${after}</ins>`} `;
  });
  return html`<pre>${parts}</pre>`;
}
