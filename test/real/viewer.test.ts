import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { findBrowser } from '../../lib/capture/browser/find-browser.ts';
import { type RunningViewer, startViewer } from '../../lib/viewer/server.ts';
import { testContext } from '../support/context.ts';
import { HOSTILE, ITEM_ID, stockItem, stockLink, stockLists, TOUR, urlOf, WIKIS } from '../viewer/stock.ts';

let browser: Browser;
let viewer: RunningViewer;

beforeAll(async () => {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error('These tests need Chromium on PATH');
  browser = await chromium.launch({ executablePath });
  const sample = await browser.newPage();
  await sample.setContent('<h1>Atlas</h1>');
  const context = testContext({ wikis: WIKIS });
  for (let number = 0; number < 8; number++) await stockLink(context, number);
  await stockLink(context, 4, `${urlOf(0)}/${'long'.repeat(100)}`);
  await stockLists(context, 0, HOSTILE);
  await stockItem(context, HOSTILE, await sample.screenshot({ type: 'jpeg' }));
  viewer = await startViewer(context, 0);
});
afterAll(() => Promise.all([browser.close(), viewer.close()]));

it.each([
  { width: 1280, colorScheme: 'light', background: 'rgb(245, 246, 244)' },
  { width: 360, colorScheme: 'dark', background: 'rgb(16, 21, 23)' },
] as const)(
  'shows every page $width pixels wide in $colorScheme mode, with nothing blocked or from elsewhere',
  async ({ width, colorScheme, background }) => {
    const page = await browser.newPage({ viewport: { width, height: 800 }, colorScheme });
    const trouble: string[] = [];
    page.on('console', (message) => trouble.push(message.text()));
    page.on('dialog', (dialog) => trouble.push(dialog.message()));
    page.on('request', (request) => request.url().startsWith(viewer.url) || trouble.push(request.url()));
    for (const path of TOUR) {
      await page.goto(new URL(path, viewer.url).href);
      const seen = await page.evaluate(`({
      background: getComputedStyle(document.body).backgroundColor,
      width: document.documentElement.scrollWidth,
      broken: [...document.images].filter((image) => image.naturalWidth === 0).length,
    })`);
      expect(seen, path).toEqual({ background, width, broken: 0 });
    }
    expect(trouble).toEqual([]);
  },
);

it('leads from a title to the story of a link by keyboard alone', async () => {
  const page = await browser.newPage();
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.goto(viewer.url);
  await press('Tab', 'Tab', 'Tab');
  await page.keyboard.type('harbour 1\n');
  await page.waitForURL(/\/page\?/);
  await press('Tab', 'Enter', 'Tab', 'Tab', 'Enter');
  await page.waitForURL(/\/link\?/);
  expect(await page.textContent('.history')).toContain('Harbour 1');
});

it('downloads a capture rather than showing it', async () => {
  const page = await browser.newPage();
  await page.goto(`${viewer.url}item/${ITEM_ID}`);
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('a:has-text("WARC")')]);
  expect(download.suggestedFilename()).toBe(`citekeeper-${ITEM_ID}.warc.gz`);
});
