import { wordsOf } from '../../wikitext/edit/conventions.ts';
import { NONSENSE, type Sample } from '../../wikitext/edit/samples.ts';
import type { Rendering, SampleRenderer } from './rendering.ts';

/**
 * Tells whether a change adds an error. A wiki may complain in any language, with no markup or by a category alone,
 * so besides the usual marks we look for whatever it does to a control with a deliberate mistake.
 */

/**
 * "Error", "parameter", "invalid", "unknown" and "deprecated", as they stand in messages and tracking categories.
 * "Erro" must begin its word, since the Italian for a broken link is "interrotto".
 */
const COMPLAINING = new RegExp(
  `(?<!\\p{L})erro erreur fehler fout błęd błąd chyb hib[aá] hatal? virhe felakt fejl feil erori napak gre[sš]k ошиб помил грешк σφάλμ
  خطأ أخطاء خطا שגיא エラー 错误 錯誤 오류 lỗi galat kesalahan ผิดพลาด त्रुटि warning malformed
  par[aáâ]m[eè]t параметр παράμετρ παραμέτρ 参数 參數 引数 パラメータ 변수 وسيط وسائط پارامتر פרמטר tham.số
  inv[aá]lid ungültig unknown unbekannt inconnu desconocid unsupported unrecogni deprecated obsol[eè]t veraltet устаревш`
    .split(/\s+/)
    .join('|'),
  'iu',
);

/** What the second list has more of than the first. */
export function gained(before: string[], after: string[]): string[] {
  const spare = new Map<string, number>();
  for (const item of before) spare.set(item, (spare.get(item) ?? 0) + 1);
  return after.filter((item) => {
    const count = spare.get(item) ?? 0;
    spare.set(item, count - 1);
    return count <= 0;
  });
}

/** A message that is new, or that says more than it did, as a list of unknown parameters does when it grows. */
export function newMessage(before: string[], after: string[]): string | undefined {
  if (after.length === 0) return undefined;
  const grew = after.length > before.length || gained(wordsOf(before.join(' ')), wordsOf(after.join(' '))).length > 0;
  return grew ? gained(before, after)[0] : undefined;
}

const spacedWords = new WeakMap<Rendering, string>();

function mentions(rendering: Rendering, param: string): number {
  const words = spacedWords.get(rendering) ?? ` ${wordsOf(rendering.text).join('  ')} `;
  spacedWords.set(rendering, words);
  return words.split(` ${wordsOf(param).join('  ')} `).length - 1;
}

/** Every text that must be rendered before a sample can be judged. */
export function textsOf({ before, after, controls, tag }: Sample): string[] {
  const ofControls = controls.flatMap(({ sound, faulty }) => [sound, ...faulty.map(({ text }) => text)]);
  return [before, after, ...ofControls, ...(tag ? [tag.sound, tag.source] : [])];
}

/** What a dead-link tag always marks as an error, to stand out. The parser's own errors are not in the tag's source. */
export function marksOfTag(renderer: SampleRenderer, { tag }: Sample): string[] {
  if (!tag) return [];
  const source = new Set(wordsOf(renderer.get(tag.source).text));
  return renderer.get(tag.sound).marked.filter((mark) => wordsOf(mark).every((word) => source.has(word)));
}

/** The words that a change has the wiki show, beyond those that it writes, if they speak of an error. */
function plainComplaint(sample: Sample, before: Rendering, after: Rendering): string | undefined {
  // An address may hold any word, and may or may not be shown.
  const prose = (text: string): string[] => wordsOf(text.replace(/\/\/[^\s|}\]]*/g, ''));
  const ours = gained(prose(sample.before), prose(sample.after));
  const words = gained([...prose(before.text), ...ours], prose(after.text)).join(' ');
  return COMPLAINING.test(words) ? words : undefined;
}

/** A template may silently prefer our parameter to a person's, which is another name for the same field. */
function displaced({ given = [] }: Sample, before: Rendering, after: Rendering): string | undefined {
  const lost = given.find(
    (value) => /[\p{L}\d]{3}/u.test(value) && before.text.includes(value) && !after.text.includes(value),
  );
  return lost && `it no longer shows ${lost}`;
}

/** The error that a change adds, in the wiki's own words. `mayBeRed` is for a dead-link tag, which is meant to stand out. */
export function addedError(renderer: SampleRenderer, sample: Sample, mayBeRed = false): string | undefined {
  const [before, after] = [renderer.get(sample.before), renderer.get(sample.after)];
  const message =
    newMessage([...before.errors, ...marksOfTag(renderer, sample)], after.errors) ??
    (mayBeRed ? undefined : newMessage(before.red, after.red)) ??
    displaced(sample, before, after);
  if (message !== undefined) return message;

  const categories = gained(before.categories, after.categories);
  const named = sample.written.find(
    (param) => wordsOf(param).length > 0 && mentions(after, param) > mentions(before, param),
  );
  for (const control of sample.controls) {
    const sound = renderer.get(control.sound);
    for (const { param, text } of control.faulty) {
      const faulty = renderer.get(text);
      const category = gained(sound.categories, faulty.categories).find((name) => categories.includes(name));
      if (category) return category;
      // A complaint that is marked as an error has been looked for above.
      if (faulty.errors.length > sound.errors.length) continue;
      // A citation seldom has cause to print a parameter's name, except in a complaint.
      if (!named || mentions(faulty, param) <= mentions(sound, param)) continue;
      const complaint = gained(wordsOf(`${sound.text} ${param} ${NONSENSE}`), wordsOf(faulty.text));
      const shown = new Set(wordsOf(after.text));
      if (complaint.every((word) => word === NONSENSE || wordsOf(param).includes(word) || shown.has(word)))
        return [...complaint, named].join(' ');
    }
  }
  return categories.find((name) => COMPLAINING.test(name)) ?? plainComplaint(sample, before, after);
}
