import { setTimeout } from 'node:timers/promises';

export const SECOND = 1000;
export const MINUTE: number = 60 * SECOND;
export const HOUR: number = 60 * MINUTE;
export const DAY: number = 24 * HOUR;

/** All times are epoch milliseconds, and all spans milliseconds. */
export interface Clock {
  now(): number;
  /** Resolves early, without an error, when the signal aborts. */
  sleep(span: number, signal?: AbortSignal): Promise<void>;
}

/** A number in [0, 1). */
export type Random = () => number;

export const systemClock: Clock = {
  now: Date.now,
  sleep: (span, signal) => setTimeout(Math.max(0, span), undefined, { signal }).catch(() => {}),
};

/** `2027-01-02`, in UTC. */
export function isoDay(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** `2027-01-02T07:30:00Z`. */
export function isoSecond(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

/** `2027-01-02 07:30 UTC`, for people. */
export function readableTime(time: number): string {
  return `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

/** In UTC. */
export function startOfDay(time: number): number {
  return Math.floor(time / DAY) * DAY;
}

export function endOfDay(time: number): number {
  return startOfDay(time) + DAY;
}
