import type { CDPSession } from 'playwright-core';
import { SECOND } from '../../core/time.ts';
import { within } from './waiting.ts';

export const VIEWPORT = { width: 1366, height: 900 };
const MAX_HEIGHT = 16_000;
const THUMBNAIL_WIDTH = 300;
const TIMEOUT = 20 * SECOND;

/** Takes JPEGs. Some pages are never drawn, and are still worth keeping: then there is no picture, but a warning. */
export class Camera {
  private failed = false;

  constructor(
    private readonly devtools: CDPSession,
    private readonly warnings: Set<string>,
  ) {}

  /** The whole page. */
  async screenshot(): Promise<Buffer | undefined> {
    const { cssContentSize } = await this.devtools.send('Page.getLayoutMetrics');
    return this.take(Math.min(Math.max(Math.ceil(cssContentSize.height), VIEWPORT.height), MAX_HEIGHT), 1);
  }

  /** The first screen. */
  thumbnail(): Promise<Buffer | undefined> {
    return this.take(VIEWPORT.height, THUMBNAIL_WIDTH / VIEWPORT.width);
  }

  private async take(height: number, scale: number): Promise<Buffer | undefined> {
    if (this.failed) return undefined;
    try {
      const picture = this.devtools.send('Page.captureScreenshot', {
        format: 'jpeg',
        quality: 80,
        clip: { x: 0, y: 0, width: VIEWPORT.width, height, scale },
        captureBeyondViewport: height > VIEWPORT.height,
      });
      return Buffer.from((await within(AbortSignal.timeout(TIMEOUT), picture)).data, 'base64');
    } catch {
      this.failed = true;
      this.warnings.add('The browser could not take a screenshot');
      return undefined;
    }
  }
}
