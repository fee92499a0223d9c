// Drives headless Chromium through its DevTools pipe, with real mouse and key events.
"use strict";

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { pathToFileURL } = require("node:url");

const flags = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--remote-debugging-pipe",
    // Chromium's sandbox refuses to start as root.
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];

class Browser {
    constructor(profileFolder) {
        this.child = spawn(process.env.CHROMIUM || "chromium", [...flags, `--user-data-dir=${profileFolder}`],
            { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
        this.pending = new Map();
        this.lastId = 0;
        // Console messages, exceptions and requests for anything but the page itself.
        this.problems = [];
        let unread = "";
        this.child.stdio[4].setEncoding("utf8").on("data", (text) => {
            const messages = (unread + text).split("\0");
            unread = messages.pop();
            messages.forEach((message) => this.receive(JSON.parse(message)));
        });
        this.child.on("exit", () => this.pending.forEach(({ reject }) => reject(new Error("Chromium ended"))));
    }

    receive({ id, result, error, method, params }) {
        if (this.pending.has(id)) {
            const { resolve, reject } = this.pending.get(id);
            this.pending.delete(id);
            return error ? reject(new Error(error.message)) : resolve(result);
        }
        const isForeign = method === "Network.requestWillBeSent" && params.type !== "Document" &&
            !params.request.url.startsWith("data:");
        if (isForeign || ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"].includes(method)) {
            this.problems.push(JSON.stringify(params));
        }
        return method === "Page.loadEventFired" && this.onLoad && this.onLoad();
    }

    send(method, params = {}) {
        const id = ++this.lastId;
        this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.session })}\0`);
        return new Promise((resolve, reject) => this.pending.set(id, { resolve, reject }));
    }

    async open(path, { width = 1280, height = 1100 } = {}) {
        if (!this.session) {
            const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
            this.session = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
            await Promise.all(["Page", "Runtime", "Log", "Network"].map((domain) => this.send(`${domain}.enable`)));
        }
        await this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
        await this.load("Page.navigate", { url: pathToFileURL(path).href });
    }

    async load(method, params) {
        const loaded = new Promise((resolve) => (this.onLoad = resolve));
        await this.send(method, params);
        await loaded;
    }

    reload() {
        return this.load("Page.reload");
    }

    goBack() {
        return this.call(() => new Promise((resolve) => {
            addEventListener("popstate", () => resolve(), { once: true });
            history.back();
        }));
    }

    // Runs a function in the page.
    async call(action, ...values) {
        const { result, exceptionDetails } = await this.send("Runtime.evaluate",
            { expression: `(${action})(...${JSON.stringify(values)})`, returnByValue: true, awaitPromise: true });
        if (exceptionDetails) {
            throw new Error(`${values}: ${result.description}`);
        }
        return result.value;
    }

    text(selector) {
        return this.call((wanted) => document.querySelector(wanted).textContent, selector);
    }

    count(selector) {
        return this.call((wanted) => document.querySelectorAll(wanted).length, selector);
    }

    // Clicks the first match that holds this text, at a point given in shares of its width and height.
    async click(selector, text = "", across = 0.5, down = 0.5) {
        const box = await this.call((wanted, words) => {
            const found = [...document.querySelectorAll(wanted)].find((each) => each.textContent.includes(words));
            found.scrollIntoView({ block: "nearest" });
            return found.getBoundingClientRect().toJSON();
        }, selector, text);
        const point = { x: box.x + across * box.width, y: box.y + down * box.height, button: "left", clickCount: 1 };
        await this.send("Input.dispatchMouseEvent", { type: "mousePressed", ...point });
        await this.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...point });
    }

    async press(selector, ...keys) {
        await this.call((wanted) => document.querySelector(wanted).focus(), selector);
        for (const key of keys) {
            await this.send("Input.dispatchKeyEvent", { type: "keyDown", key });
        }
    }

    async close() {
        this.session = undefined;
        await Promise.all([once(this.child, "exit"), this.send("Browser.close").catch(() => {})]);
    }
}

module.exports = { Browser };
