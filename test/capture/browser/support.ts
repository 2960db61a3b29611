import type { LookupFunction } from 'node:net';
import { type CaptureRequest, Capturer, type CapturerOptions } from '../../../lib/capture/browser/capturer.ts';
import { Http } from '../../../lib/web/http/client.ts';
import { testContext } from '../../support/context.ts';
import { tempFolder } from '../../support/temp.ts';

/** The only address that captures may reach. 127.0.0.2 plays the private network. */
const allow = ['127.0.0.1/32'];

/** `inner.test` leads to the private network, other `.test` names to the allowed address, and the rest nowhere. */
function resolver(asked: string[]): LookupFunction {
  return (host, _, answer) => {
    asked.push(host);
    if (!host.endsWith('.test')) return answer(Object.assign(new Error(host), { code: 'ENOTFOUND' }), []);
    const rebound = host === 'rebinding.test' && asked.filter((name) => name === host).length > 1;
    answer(null, [{ address: host === 'inner.test' || rebound ? '127.0.0.2' : '127.0.0.1', family: 4 }]);
  };
}

export function testCapturer(options: Partial<CapturerOptions> = {}, network = {}) {
  const asked: string[] = [];
  const http = new Http({ allow, timeout: 20_000, lookup: resolver(asked) });
  const context = testContext({ network: { allow, ...network } }, { http });
  const capturer = new Capturer(context, { maxTime: 120_000, maxSize: 100e6, ...options });
  return {
    asked,
    context,
    close: () => capturer.close(),
    capture: (url: string, request: Partial<CaptureRequest> = {}) =>
      capturer.capture({
        id: 'item-1',
        url,
        userAgent: 'default',
        job: { item: url },
        folder: tempFolder(),
        signal: new AbortController().signal,
        ...request,
      }),
  };
}
