import { NONSENSE, type Sample } from '../wikitext/samples.ts';
import type { Rendering, SampleRenderer } from './rendering.ts';

/**
 * Tells whether a change adds an error. A wiki may complain in any language, with no markup or by a category alone,
 * so besides the usual marks we look for whatever it does to a control with a deliberate mistake.
 */

/** "Error", "parameter", "invalid", "unknown" and "deprecated", as they stand in the names of tracking categories. */
const COMPLAINING = new RegExp(
  `erro erreur fehler fout błęd błąd chyb hib[aá] hatal? virhe felakt fejl feil erori napak gre[sš]k ошиб помил грешк σφάλμ
  خطأ أخطاء خطا שגיא エラー 错误 錯誤 오류 lỗi galat kesalahan ผิดพลาด त्रुटि warning malformed
  par[aáâ]m[eè]t параметр παράμετρ παραμέτρ 参数 參數 引数 パラメータ 변수 وسيط وسائط پارامتر פרמטר tham.số
  inv[aá]lid ungültig unknown unbekannt inconnu desconocid unsupported unrecogni deprecated obsol[eè]t veraltet устаревш`
    .split(/\s+/)
    .join('|'),
  'iu',
);

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [];

/** What the second list has more of than the first. */
function gained(before: string[], after: string[]): string[] {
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
  const grew = after.length > before.length || gained(wordsIn(before.join(' ')), wordsIn(after.join(' '))).length > 0;
  return grew ? gained(before, after)[0] : undefined;
}

function mentions({ text }: Rendering, param: string): number {
  return ` ${wordsIn(text).join('  ')} `.split(` ${wordsIn(param).join('  ')} `).length - 1;
}

/** Every text that must be rendered before a sample can be judged. */
export function textsOf({ before, after, controls }: Sample): string[] {
  return [before, after, ...controls.flatMap(({ sound, faulty }) => [sound, ...faulty.map(({ text }) => text)])];
}

/** The error that a change adds, in the wiki's own words. `mayBeRed` is for a dead-link tag, which is meant to stand out. */
export function addedError(renderer: SampleRenderer, sample: Sample, mayBeRed = false): string | undefined {
  const [before, after] = [renderer.get(sample.before), renderer.get(sample.after)];
  const message = newMessage(before.errors, after.errors) ?? (mayBeRed ? undefined : newMessage(before.red, after.red));
  if (message !== undefined) return message;

  const categories = gained(before.categories, after.categories);
  const named = sample.written.find(
    (param) => /\p{L}/u.test(param) && mentions(after, param) > mentions(before, param),
  );
  const shown = new Set(wordsIn(after.text));
  for (const control of sample.controls) {
    const sound = renderer.get(control.sound);
    for (const { param, text } of control.faulty) {
      const faulty = renderer.get(text);
      const category = gained(sound.categories, faulty.categories).find((name) => categories.includes(name));
      if (category) return category;
      // A citation has no cause to print a parameter's name, except in a complaint.
      if (!named || mentions(faulty, param) <= mentions(sound, param)) continue;
      const complaint = gained(wordsIn(`${sound.text} ${param} ${NONSENSE}`), wordsIn(faulty.text));
      if (complaint.every((word) => word === NONSENSE || wordsIn(param).includes(word) || shown.has(word)))
        return [...complaint, named].join(' ');
    }
  }
  return categories.find((name) => COMPLAINING.test(name));
}
