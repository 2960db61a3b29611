import { Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { request } from 'undici';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { storedFile } from '../../lib/capture/results.ts';
import { readFormat } from '../../lib/migrations/migrate.ts';
import { updateLogs } from '../../lib/reports/roll-up.ts';
import { testContext, testSettings } from '../support/context.ts';
import { ITEM_ID, JPEG, stockItem, stockLink, stockLists, TOUR, urlOf, WIKIS } from '../viewer/stock.ts';
import { type Cloud, deploy, SharedClock } from './cloud/deploy.ts';
import { type Assembly, synthesize } from './cloud/synthesize.ts';

it('puts nothing on the web unless viewer.public is set', () => {
  const { ofType } = synthesize(testSettings());
  expect([...ofType('ApiGatewayV2::Api'), ...ofType('Lambda::Url')]).toEqual([]);
});

it('reserves its share where the account allows that', () => {
  const { ofType } = synthesize(testSettings({ viewer: { public: true }, aws: { accountConcurrency: 1000 } }));
  expect(ofType('Lambda::Function').find(({ id }) => id.includes('Viewer')).ReservedConcurrentExecutions).toBe(4);
});

describe('the public viewer', () => {
  let assembly: Assembly;
  let cloud: Cloud;

  function get(address: string) {
    const [rawPath, rawQueryString = ''] = address.split('?');
    const domainName = 'api.example.org';
    const requestContext = { domainName, http: { method: 'GET', path: rawPath } };
    return cloud
      .lambda('viewer')
      .invoke({ version: '2.0', rawPath, rawQueryString, headers: { host: domainName }, requestContext });
  }

  beforeAll(async () => {
    const settings = testSettings({ wikis: WIKIS, viewer: { public: true } });
    assembly = synthesize(settings, (app) => Validations.of(app).addPlugins(new AwsSolutionsChecks(app)));
    const clock = new SharedClock();
    cloud = await deploy(assembly, clock);
    const context = testContext(settings, { clock, table: cloud.table, blobs: cloud.blobs });
    await readFormat(cloud.table, 'The table');
    await stockLink(context, 0);
    await stockLink(context, 5, urlOf(5000));
    await stockLists(context, 0, 'Old harbour');
    await stockItem(context, 'Atlas');
    await updateLogs(context);
  });
  afterAll(() => cloud.close());

  it('is throttled, takes only GET and HEAD, and may read no media file or secret', () => {
    expect(assembly.ofType('ApiGatewayV2::Stage')[0].DefaultRouteSettings).toEqual({
      ThrottlingRateLimit: 2,
      ThrottlingBurstLimit: 4,
    });
    for (const { RouteKey } of assembly.ofType('ApiGatewayV2::Route')) expect(RouteKey).toMatch(/^(GET|HEAD) /);
    const policy = JSON.stringify(
      assembly.ofType('IAM::Policy').find(({ id }) => id.includes('Viewer')).PolicyDocument,
    );
    expect(policy).toContain('captures/');
    expect(policy).not.toMatch(/media|ssm:|sqs:|PutItem|PutObject|Scan/);
  });

  it('shows every page with the rights that it has', async () => {
    for (const path of TOUR) expect([path, (await get(path)).statusCode]).toEqual([path, 200]);
    expect((await get('/')).headers['content-security-policy']).toContain("default-src 'none'");
    expect(await get(`/screenshot/${ITEM_ID}_0_screenshot/thumb.jpg`)).toMatchObject({
      isBase64Encoded: true,
      body: JPEG.toString('base64'),
    });
    expect(cloud.denied()).toEqual([]);
  });

  it('leaves a large download to S3, by an address that soon expires', async () => {
    await cloud.blobs.put(storedFile(ITEM_ID, 0, 'warc').key, Buffer.alloc(5_000_000));
    const url = new URL((await get(`/item/${ITEM_ID}/download/warc`)).headers.location);
    expect(url.origin).toBe(cloud.gateway.url);
    expect(url.searchParams.get('X-Amz-Expires')).toBe('300');
    expect(url.searchParams.get('response-content-disposition')).toMatch(/^attachment/);
    // The fake for IAM reads only signatures in headers, so the file is fetched from the S3 emulator behind it.
    const { body } = await request(cloud.aws.fauxqsUrl + url.pathname + url.search);
    expect((await body.arrayBuffer()).byteLength).toBe(5_000_000);
  });
});
