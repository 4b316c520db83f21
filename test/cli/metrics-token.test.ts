import { expect, it } from "vitest";
import { mayReadMetrics } from "../../src/cli/http.js";

const token = "0123456789abcdef";

it.for<[string, Record<string, string>, string | undefined, boolean]>([
  ["127.0.0.1", {}, undefined, true],
  ["::1", {}, undefined, true],
  ["::ffff:127.0.0.1", {}, undefined, true],
  ["192.0.2.1", {}, undefined, false],
  ["::ffff:192.0.2.1", { authorization: "Bearer " }, undefined, false],
  ["127.0.0.1", { "x-forwarded-for": "192.0.2.1" }, undefined, false],
  ["192.0.2.1", { authorization: `Bearer ${token}` }, token, true],
  ["192.0.2.1", { authorization: `Bearer ${token}0` }, token, false],
  ["127.0.0.1", {}, token, false],
])("/metrics from %s with %j, where the token is %s: %s", ([remoteAddress, headers, set, allowed]) => {
  expect(mayReadMetrics({ headers, socket: { remoteAddress } }, set)).toBe(allowed);
});
