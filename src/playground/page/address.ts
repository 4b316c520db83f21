import { useEffect, useState } from "preact/hooks";
import type { Place } from "./client.js";

/** Where the visitor is, and who they act as. It lives in the address, so that reload and Back keep it. */
export interface Address extends Place {
  user?: string;
}

function readAddress(): Address {
  const { channel, threadTs, home, user } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return { channel, threadTs, home: home === "true", user };
}

export function useAddress(): [Address, (next: Address) => void] {
  const [address, setAddress] = useState(readAddress);
  useEffect(() => {
    const follow = (): void => setAddress(readAddress());
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);

  function navigate(next: Address): void {
    const fields = Object.entries(next).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
    const hash = `#${new URLSearchParams(fields).toString()}`;
    if (hash !== location.hash) history.pushState(null, "", hash);
    setAddress(next);
  }
  return [address, navigate];
}
