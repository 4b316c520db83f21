// A developer's own keys and servers must never be reached by a test.
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC|OPENAI|SLACK|GITHUB|TILLER|REDIS)_/.test(name)) delete process.env[name];
}
