export const style = `
:root { color-scheme: light dark; --page: #f7f7f5; --card: #fff; --ink: #1d232a; --soft: #5d6873;
  --line: #e0e3e6; --link: #16609c; --good: #17693c; --bad: #ad2f24 }
@media (prefers-color-scheme: dark) { :root { --page: #14171a; --card: #1d2125; --ink: #e4e7ea;
  --soft: #9aa5b0; --line: #323940; --link: #7ab8f0; --good: #6fd09a; --bad: #f59a90 } }
* { box-sizing: border-box }
body { max-width: 62rem; margin: 0 auto; padding: 2rem 1rem 4rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: .2rem 0 1rem; font-size: 1.9rem; line-height: 1.2 }
h2 { margin: 2.2rem 0 .7rem; font-size: 1.25rem; scroll-margin-top: 3.5rem }
h3 { margin: 0 0 .3rem; font-size: 1rem }
h4, dt, th { color: var(--soft); font-size: .75rem; font-weight: 600; letter-spacing: .04em; text-transform: uppercase }
h4 { margin: .9rem 0 .3rem }
p, ul, ol { margin: .35rem 0 }
ul, ol { padding-left: 1.4rem }
a { color: var(--link) }
nav { position: sticky; top: 0; display: flex; gap: 1.3rem; padding: .7rem 0; overflow-x: auto; white-space: nowrap;
  background: var(--page); border-bottom: 1px solid var(--line) }
nav a { text-decoration: none }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr)); gap: .6rem; margin: 0 0 1rem }
dd { margin: 0; font-size: 1.15rem; font-weight: 600 }
.card, dl > div { padding: .7rem 1rem; background: var(--card); border: 1px solid var(--line); border-radius: 8px }
.card { margin: .6rem 0; overflow-x: auto }
.card > details { border-top: 1px solid var(--line); padding: .45rem 0; scroll-margin-top: 3.5rem }
.card > details:first-child { border-top: 0 }
summary { cursor: pointer }
summary > .soft:last-child { float: right }
table { width: 100%; border-collapse: collapse }
th, td { padding: .35rem .9rem .35rem 0; text-align: left; vertical-align: top; overflow-wrap: break-word }
td { border-top: 1px solid var(--line) }
td:last-child { overflow-wrap: anywhere; min-width: 12rem }
time { color: var(--soft); font-size: .85rem; white-space: nowrap; font-variant-numeric: tabular-nums }
pre { max-height: 32rem; margin: .3rem 0; padding: .7rem .9rem; overflow: auto; white-space: pre-wrap;
  background: var(--page); border-radius: 6px }
pre, code { font: .82rem/1.45 ui-monospace, monospace }
q { display: block; color: var(--soft); font-style: italic }
.words { white-space: pre-wrap }
.soft { color: var(--soft); font-size: .88rem; font-weight: 400 }
.tag { padding: .05rem .55rem; border: 1px solid; border-radius: 1rem; color: var(--soft); font-size: .76rem;
  font-weight: 600; white-space: nowrap }
.good, .met { color: var(--good) }
.bad, .unmet, .high { color: var(--bad) }
`;
