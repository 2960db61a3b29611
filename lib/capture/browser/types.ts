import type { Context } from '../../context.ts';
import type { UserAgentChoice } from './user-agents.ts';

export type CaptureContext = Pick<Context, 'http' | 'clock' | 'config' | 'reporter'>;

export interface CaptureRequest {
  id: string;
  url: string;
  userAgent: UserAgentChoice;
  /** The text of the custom JavaScript. */
  script?: string;
  /** Goes into the job metadata record. */
  job: unknown;
  /** An empty scratch folder to write into. */
  folder: string;
  signal: AbortSignal;
}

/** One thing that the page asked for, with a link in the chain for each redirect. */
export interface Requisite {
  id: string;
  chain: {
    request: { _type: 'Request'; category: string; url: string; method: string };
    response:
      | { _type: 'Response'; status: [number, string]; mimetype: string; length: number }
      | { _type: 'Error'; text: string }
      | null;
  }[];
}

/** `remoteObject` and `exceptionDetails` are those of the Chrome DevTools Protocol. */
export type ScriptResult =
  | { status: 'success' | 'exception'; remoteObject: object; exceptionDetails: object | null }
  | { status: 'unknown'; fullResult: unknown };

export interface CaptureResult {
  /** Of the final URL. An error status is a result like any other, with a WARC but no pictures. */
  status: number;
  finalUrl: string;
  /** The time that the final response's `Retry-After` names. */
  retryAt?: number;
  title?: string;
  outlinks: string[];
  requisites: Requisite[];
  scriptResult?: ScriptResult;
  /** What a limit kept out of the capture, in words for people. */
  warnings?: string[];
  /** Paths in the request's folder, of files that are complete and verified. */
  files: { warc: string; wacz: string; screenshot?: string; thumbnail?: string; scriptScreenshot?: string };
}

export interface CapturerOptions {
  /** For one capture, in milliseconds. */
  maxTime: number;
  /** For all that one capture downloads, in bytes. */
  maxSize: number;
  executable?: string;
  /** For a browser that must be unpacked first, or needs more than the usual arguments. */
  launch?: () => Promise<Launch>;
}

export interface Launch {
  executable: string;
  args?: string[];
  env?: Record<string, string>;
  /** The platform has no sandbox to offer. */
  unsandboxed?: boolean;
  /** The browser does not outlive its first page. */
  singleUse?: boolean;
}

export class CaptureError extends Error {
  override readonly name = 'CaptureError';
  constructor(
    message: string,
    /** Another try would end the same way. */
    readonly permanent = false,
  ) {
    super(message);
  }
}
