import { stripVTControlCharacters } from 'node:util';
import { expect, it } from 'vitest';
import { ProgressBar } from '../../lib/cli/progress.ts';

function shown(isTTY: boolean) {
  let written = '';
  const write = (text: string) => {
    written += text;
  };
  const progress = new ProgressBar({ isTTY, columns: 100, write } as any);
  progress.start(4, 60_000);
  progress.count('archived', (place) => write(`${place} first\n`));
  progress.stop();
  return written;
}

it('draws a bar with counts and time left on a terminal, and never goes back over a printed line', () => {
  const written = shown(true);
  expect(stripVTControlCharacters(written)).toMatch(/\[1\/4\] first\n.*1\/4 {2}1 archived, 2 minutes left/);
  const [saved, restored] = [written.lastIndexOf('\x1b7'), written.lastIndexOf('\x1b8')];
  expect(written.slice(saved, restored)).not.toContain('\n');
});

it('gives only the lines in a pipe', () => {
  expect(shown(false)).toBe('[1/4] first\n');
});
