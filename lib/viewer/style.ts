/** Goes into each page, so that a page is one request. The content security policy names it by its hash. */
export const STYLE: string = `
:root { color-scheme: light dark;
  --back: #f5f6f4; --card: #fff; --ink: #1b2426; --soft: #59666a; --line: #e0e4e3; --wash: #eef1f0; --accent: #0a6a66;
  --good: #14704f; --info: #2760b8; --bad: #b4352b; --warn: #8a5a00;
  --good-bar: #2f9e7d; --info-bar: #3b6fd1; --bad-bar: #e0684f; --warn-bar: #e5b548; }
@media (prefers-color-scheme: dark) { :root {
  --back: #101517; --card: #181f22; --ink: #e5ebeb; --soft: #9aa9ad; --line: #2a3438; --wash: #212a2e; --accent: #5fcfc4;
  --good: #62d3a5; --info: #8db4f8; --bad: #f7948a; --warn: #e8bf62; --info-bar: #6491e8; } }
* { box-sizing: border-box }
body { margin: 0; min-height: 100vh; display: flex; flex-direction: column; background: var(--back); color: var(--ink);
  font: 15px/1.5 -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Noto Sans", "Liberation Sans", sans-serif; overflow-wrap: break-word }
a { color: var(--accent); text-decoration: none } a:hover, p a:not(.button) { text-decoration: underline }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; border-radius: 4px }
.url, pre, dd, h1 { overflow-wrap: anywhere } .out::after { content: "\\a0\\2197"; font-size: .8em }
code, pre { font: 13px/1.6 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace }
code { background: var(--wash); padding: 1px 5px; border-radius: 4px } pre { margin: 0; white-space: pre-wrap }
small, .soft, .lead, .aside { color: var(--soft) } small, .aside { font-size: 13px } time, .whole { white-space: nowrap }
.skip { position: absolute; left: 8px; top: -60px; padding: 8px 12px; background: var(--card) } .skip:focus { top: 8px }
.top { background: var(--card); border-bottom: 1px solid var(--line) }
.top > div, main, footer { width: 100%; max-width: 1200px; margin: 0 auto; padding: 0 24px }
.top > div { display: flex; flex-wrap: wrap; align-items: center; gap: 0 24px; padding-top: 12px }
.brand { display: flex; align-items: center; gap: 9px; margin-right: auto; font-size: 18px; font-weight: 700; color: var(--ink) }
.top form { flex: 0 1 440px } form { display: flex; gap: 6px; margin: 0 } .top input { flex: 1; min-width: 0 }
input, button, .button { font: inherit; padding: 6px 12px; border: 1px solid var(--line); border-radius: 8px; background: var(--back); color: var(--ink) }
button, .button { display: inline-block; background: var(--card); font-weight: 600; font-size: 14px; cursor: pointer }
button:hover, .button:hover { border-color: var(--accent); text-decoration: none } ::placeholder { color: var(--soft) }
.top nav { flex: 0 0 100%; display: flex; flex-wrap: wrap; gap: 0 22px; margin-top: 4px }
.top nav a { padding: 9px 0; color: var(--soft); font-size: 14px; border-bottom: 2px solid transparent; text-decoration: none }
.top nav a:hover { color: var(--ink) } .top nav [aria-current=true] { color: var(--ink); font-weight: 600; border-color: var(--accent) }
main { flex: 1; padding-top: 22px } footer { padding-block: 14px 26px; font-size: 13px; color: var(--soft) } footer a { text-decoration: underline }
h1 { margin: 0 0 14px; font-size: 24px; line-height: 1.25; letter-spacing: -.01em } h2 { margin: 0; font-size: 15px }
.lead { margin: -10px 0 16px; max-width: 90ch }
.card, .tiles li { background: var(--card); border: 1px solid var(--line); border-radius: 12px; min-width: 0 }
.card { padding: 14px 18px; margin-bottom: 16px } .card > p { margin: 6px 0 }
.card > header { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 2px 16px; margin-bottom: 8px }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 0 16px }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); gap: 16px; margin: 0 0 16px; padding: 0; list-style: none }
.tiles li { display: grid; align-content: start; padding: 12px 18px } .tiles span { font-size: 13px; font-weight: 600; color: var(--soft) }
.tiles strong { font-size: 28px; line-height: 1.3; letter-spacing: -.02em }
.good { --tone: var(--good); --bar: var(--good-bar) } .info { --tone: var(--info); --bar: var(--info-bar) }
.bad { --tone: var(--bad); --bar: var(--bad-bar) } .warn, .notice { --tone: var(--warn); --bar: var(--warn-bar) }
.badge { display: inline-block; padding: 0 8px; border-radius: 10px; font-size: 12px; line-height: 20px; font-weight: 600; white-space: nowrap;
  color: var(--tone, var(--soft)); background: color-mix(in srgb, var(--bar, var(--soft)) 13%, transparent) }
.notice { margin: 0 0 12px; padding: 9px 14px; border-left: 4px solid var(--bar); border-radius: 6px; background: color-mix(in srgb, var(--bar) 16%, var(--card)) }
table { width: 100%; border-collapse: collapse; font-size: 14px } th { font-size: 12px; color: var(--soft); text-align: left }
th, td { padding: 7px 16px 7px 0; vertical-align: baseline } th:last-child, td:last-child { padding-right: 0 }
td { border-top: 1px solid var(--line) } td small { display: block } td:has(.url) { min-width: 22ch } .number:not(:last-child) { padding-right: 28px } .number { text-align: right; font-variant-numeric: tabular-nums }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 6px 20px; margin: 0; font-size: 14px } dt { color: var(--soft) } dd { margin: 0 }
progress { display: block; width: 100%; height: 8px; margin: 6px 0 12px; border: 0; border-radius: 4px; overflow: hidden; appearance: none; background: var(--wash) }
::-webkit-progress-bar { background: var(--wash) } ::-webkit-progress-value { background: var(--good-bar) } ::-moz-progress-bar { background: var(--good-bar) }
.chart { display: grid; grid-template-columns: auto 1fr; gap: 6px 8px; margin: 16px 0 0; font-size: 12px; color: var(--soft) }
.chart svg { width: 100%; height: 140px; overflow: visible } .chart path { stroke: var(--line); vector-effect: non-scaling-stroke }
.chart rect { fill: var(--bar) } .chart .day { fill: transparent } .chart g:hover .day { fill: var(--wash) }
.chart .y { display: flex; flex-direction: column; justify-content: space-between; text-align: right; line-height: 0 }
.chart .x, .chart figcaption { grid-column: 2; display: flex; justify-content: space-between } .chart figcaption { justify-content: start; flex-wrap: wrap; gap: 0 16px }
.key::before { content: ""; display: inline-block; width: 9px; height: 9px; margin-right: 6px; border-radius: 2px; background: var(--bar) }
.tabs, .tools { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; margin-bottom: 14px } .tools { gap: 8px 12px } .tools label { align-self: center }
.tabs a { padding: 3px 12px; border: 1px solid var(--line); border-radius: 16px; background: var(--card); color: var(--ink); font-size: 13px }
.tabs [aria-current=true] { background: var(--ink); border-color: var(--ink); color: var(--card) }
.empty { padding: 26px 12px; text-align: center } .empty p { margin: 4px auto 0; max-width: 62ch; color: var(--soft) } .more { margin: 12px 0; text-align: center }
.history { margin: 12px 0 0 5px; padding: 0; list-style: none } .history > li { position: relative; padding: 0 0 16px 22px; border-left: 2px solid var(--line) }
.history > li:last-child { border-color: transparent; padding-bottom: 4px } .history > li > * { position: relative; top: -6px } .history p { margin: 2px 0 0 }
.history > li::before { content: ""; position: absolute; left: -7px; width: 12px; height: 12px; border-radius: 50%; background: var(--bar, var(--soft)) }
.evidence { margin: 4px 0 0; padding-left: 18px; font-size: 13px; color: var(--soft); overflow-wrap: anywhere }
.diff, .script { margin: 8px 0; padding: 8px 12px; border-radius: 8px; background: var(--back); border: 1px solid var(--line) } .line { font-size: 12px; color: var(--soft) }
ins, del { padding: 1px 0; border-radius: 3px } del { background: color-mix(in srgb, var(--bad-bar) 24%, transparent) }
ins { background: color-mix(in srgb, var(--good-bar) 24%, transparent); text-decoration: underline dotted var(--good-bar); text-underline-offset: 4px }
summary { cursor: pointer; padding: 4px 0; font-size: 14px } .shot { display: block; max-width: 100%; max-height: 420px; border: 1px solid var(--line); border-radius: 8px }
@media (max-width: 860px) { .pair { grid-template-columns: minmax(0, 1fr) } }
@media (max-width: 680px) {
  .top > div, main, footer { padding-inline: 14px } .top form { flex: 1 1 100%; margin-top: 10px } .top nav { gap: 0 14px } .top nav a { padding: 7px 0; font-size: 13px } input { font-size: 16px }
  .card, .tiles li { padding: 12px 14px } .tiles { gap: 10px } h1 { font-size: 20px }
  thead { position: absolute; clip-path: inset(50%); width: 1px; overflow: hidden } table, tbody, tr, thead { display: block } tr { padding: 8px 0; border-top: 1px solid var(--line) }
  td, td.number, td.number:not(:last-child) { display: grid; grid-template-columns: 92px minmax(0, 1fr); align-items: baseline; padding: 1px 0; border: 0; text-align: left }
  td::before { content: attr(data-label); font-size: 12px; color: var(--soft) } td:has(> :empty) { display: none } }
`;
