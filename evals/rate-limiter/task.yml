result: code
trap: Refused calls must not count, the window's edge is exact, and the late method must only look.
request: |
  Write rate-limiter.mjs, with no dependencies. It exports createLimiter({ limit, windowMs, now }), where now()
  gives the time in milliseconds and limit is 1 or more. The limiter's allow(key) returns true if fewer than
  limit calls were allowed for that key in the last windowMs, and else false. The window slides: a call stops
  counting exactly windowMs after it was allowed. A key is any string.
  Put rate-limiter.mjs in the top folder.
outputs: [rate-limiter.mjs]
late: |
  We need a Retry-After header. Add retryAfterMs(key) to the limiter: how many milliseconds until allow(key)
  would return true, or 0 if it would now. Asking must not use up a call.
