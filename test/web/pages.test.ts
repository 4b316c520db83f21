import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, onTestFinished, test } from "vitest";
import { say } from "../../src/text/sentence.js";
import { addressesIn } from "../../src/web/addresses.js";
import { downloadLimits } from "../../src/web/download.js";
import { htmlText } from "../../src/web/html.js";
import { type Network, realNetwork } from "../../src/web/network.js";
import { readPage } from "../../src/web/page.js";
import { pdf } from "../documents/fixtures.js";

const never = new AbortController().signal;
const publicIp = "93.184.216.34";

interface Served {
  status?: number;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

/** A resolver and a connector that touch no socket, so a guard that fails still sends nothing. */
function stub(
  pages: Record<string, Served> = {},
  hosts: Record<string, string[]> = {},
  privateHosts: string[] = [],
) {
  const asked: string[] = [];
  const network: Network = {
    resolve: async (host) => hosts[host] ?? [publicIp],
    async get(url, ips) {
      asked.push(`${url.href} at ${ips.join()}`);
      const { status = 200, headers = {}, body = "Hello" } = pages[url.href] ?? {};
      return {
        status,
        header: (name) => headers[name] ?? null,
        body: [Buffer.from(body)],
        close: async () => {},
      };
    },
  };
  return {
    asked,
    network,
    read: (address: string, limits = {}) => textOf(address, network, privateHosts, limits),
  };
}

async function textOf(address: string, network: Network, privateHosts: string[], limits = {}) {
  const page = await readPage(
    address,
    { network, privateHosts, limits: { ...downloadLimits, ...limits } },
    never,
  );
  return page.ok ? page.text : `Unread: ${say(page.reason)}`;
}

const redirect = (location: string) => ({ status: 302, headers: { location } });

describe("the guard", () => {
  test.each([
    "127.0.0.1",
    "2130706433",
    "0x7f.1",
    "0.0.0.0",
    "10.1.2.3",
    "172.16.0.1",
    "192.168.0.1",
    "100.64.0.1",
    "169.254.1.1",
    "[::1]",
    "[::ffff:10.0.0.1]",
    "[::7f00:1]",
    "[64:ff9b::a00:1]",
    "[2002:a00:1::]",
    "[fd00::1]",
    "[fe80::1]",
  ])("refuses %s, named outright or by a redirect", async (host) => {
    const { read, asked } = stub({ "https://a.test/": redirect(`http://${host}/`) });
    expect(await read(`http://${host}/`)).toMatch(/private address.*web\.privateHosts/);
    expect(await read("https://a.test/")).toMatch(/private address/);
    expect(asked).toEqual([`https://a.test/ at ${publicIp}`]);
  });

  test("refuses a name with one private address among public ones, and one with none", async () => {
    const { read, asked } = stub({}, { "mixed.test": [publicIp, "10.0.0.1"], "none.test": [] });
    expect(await read("https://mixed.test/")).toMatch(/private address/);
    expect(await read("https://none.test/")).toMatch(/No address was found/);
    expect(asked).toEqual([]);
  });

  test("allows a listed host, on its listed port only", async () => {
    const hosts = { "wiki.test": ["10.0.0.1"], "sub.wiki.test": ["10.0.0.1"] };
    const { read } = stub({}, hosts, ["wiki.test:8080"]);
    expect(await read("http://wiki.test:8080/")).toBe("Hello");
    expect(await read("http://wiki.test/")).toMatch(/private address/);
    expect(await read("http://sub.wiki.test:8080/")).toMatch(/private address/);
  });

  test.each(["file:///notes.txt", "data:text/plain,hi", "https://me:secret@b.test/"])(
    "follows no redirect to %s",
    async (to) => {
      const { read, asked } = stub({ "https://a.test/": redirect(to) });
      expect(await read("https://a.test/")).toMatch(/other than a plain http/);
      expect(asked).toHaveLength(1);
    },
  );

  test("gives up on a circle of redirects, and on a lookup that never ends", async () => {
    const { read, asked, network } = stub({ "https://a.test/": redirect("/") });
    expect(await read("https://a.test/")).toMatch(/more than 5 times/);
    expect(asked).toHaveLength(6);
    network.resolve = () => new Promise(() => {});
    expect(await read("https://a.test/", { ms: 10 })).toMatch(/did not arrive/);
  });
});

describe("the real connector, on a server of the test's own", () => {
  async function serve(listener: RequestListener) {
    const server = createServer(listener).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const { port } = server.address() as AddressInfo;
    const host = `127.0.0.1:${port}`;
    return { port, read: (limits = {}) => textOf(`http://${host}/`, realNetwork, [host], limits) };
  }

  test("sends no cookie, token or referrer", async () => {
    const headers: string[] = [];
    const { read } = await serve((request, response) => {
      headers.push(...Object.keys(request.headers));
      if (request.url === "/") response.writeHead(302, { location: "/next", "set-cookie": "id=1" });
      response.end("Hello");
    });
    expect(await read()).toBe("Hello");
    expect(headers.filter((name) => /cookie|authorization|referer|key|token/.test(name))).toEqual([]);
  });

  test("connects only to the addresses that were checked, and looks up no name", async () => {
    const { port } = await serve((_, response) => response.end());
    const url = new URL(`http://localhost:${port}/`);
    await expect(realNetwork.get(url, [], never)).rejects.toMatchObject({ cause: { code: "ENOTFOUND" } });
    const reply = await realNetwork.get(url, ["127.0.0.1"], never);
    await reply.close();
    expect(reply.status).toBe(200);
  });

  test("counts a page's size after it is decompressed", async () => {
    const body = gzipSync("a".repeat(2 * 2 ** 20));
    const { read } = await serve((_, response) =>
      response.writeHead(200, { "content-encoding": "gzip" }).end(body),
    );
    expect(await read({ bytes: 2 ** 20 })).toMatch(/over 1 MB/);
  });

  test("gives up on a page that never ends", async () => {
    const { read } = await serve((_, response) => void response.write("More"));
    expect(await read({ ms: 200 })).toMatch(/did not arrive/);
  });
});

test.each([
  ["a PDF at any address", { body: pdf("BT /F1 12 Tf 72 720 Td (Nine dollars) Tj ET") }, /Nine dollars/],
  ["a page in GBK", { body: iconv.encode('<html><meta charset="gbk"><p>每月九元', "gbk") }, /^每月九元$/],
  ["JSON", { headers: { "content-type": "application/json" }, body: '{"price":9}' }, /"price":9/],
  [
    "a page of scripts",
    { body: "<html><script>draw()</script>" },
    /Unread: It has no text without its scripts/,
  ],
  ["a page behind a sign-in", { status: 403 }, /Unread: .*signs in nowhere/],
  ["a missing page", { status: 404 }, /Unread: .*HTTP 404/],
])("reads %s", async (_, served, expected) => {
  expect(await stub({ "https://a.test/get": served }).read("https://a.test/get")).toMatch(expected);
});

test("a page's text keeps rows together, marks what changes a figure, and drops addresses", () => {
  const html = `<title>A &amp; B</title><body><nav>Menu</nav><table><tr><td>Pro</td><td><s>$12</s> $9<sup>1</sup></td></tr></table>
    <p>See <a href="https://b.test/">the terms</a>.</p>`;
  expect(htmlText(html)).toEqual({ title: "A & B", text: "| Pro | ~~$12~~ $9^1\n\nSee the terms." });
});

test.each([
  ["See https://a.test/x.", ["https://a.test/x"]],
  ["(https://a.test/Rust_(language))", ["https://a.test/Rust_(language)"]],
  ["<https://a.test/?a=1&amp;b=2|https://b.test/>", ["https://a.test/?a=1&b=2"]],
  ["[https://b.test/](https://a.test/x),then", ["https://a.test/x"]],
  ["看https://a.test/x，还有https://a.test/x#top。", ["https://a.test/x"]],
  ["https://me:secret@a.test/ ftp://a.test/", []],
])("finds the addresses in %s", (text, expected) => {
  expect(addressesIn(text)).toEqual(expected);
});
