// Usage: node page_test.js PATH_OF_STAGESIM
/* global report, timelineRows */
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, describe, it } = require("node:test");
const { browser, folder, kernelFile, produce, visitEveryView, transposition } = require("./pages.js");

const views = kernelFile("views.cl");
const copying = "--kernel copied --global 64 --local 64 --arg in=iota:64 --arg out=zeros:512";

function testProfile() {
    before(() => browser.open(produce("html", "run", views, transposition(128))));

    it("gives the answer first", async () => {
        assert.match(await browser.text("#answer"), /No errors.*cycles.*Main cause.*times as fast.*tile\[32\]\[33\]/);
        await browser.click("#answer .card:last-child .link");
        assert.match(await browser.text("#source-panel [aria-selected]"), /__local float tile/);
    });

    it("links source and listing both ways, and a wait to its cause", async () => {
        await browser.click("#source-panel .row", "tile[y][x] = in");
        assert.ok((await browser.count("#source-panel .related")) > 0);
        assert.match(await browser.text("#source-panel .detail"), /global_memory.*loads from global memory/);
        await browser.click("#source-panel .detail .link", "on line 5");
        assert.match(await browser.text("[aria-label=Instructions] [aria-selected]"), /ld\.global/);
        await browser.click("[aria-label=Instructions] .row", "ld.local", 0.2);
        assert.match(await browser.text("[aria-label=Source] [aria-selected]"), /tile\[x\]\[y\]/);
        await browser.press("[aria-label=Source]", "ArrowUp");
        assert.match(await browser.text("[aria-label=Source] [aria-selected]"), /barrier/);
    });

    it("zooms the timeline, and leads from it to the instruction", async () => {
        await browser.press("#source-tab", "ArrowRight", "ArrowRight");
        await browser.click("#timeline-panel button", "Show all");
        const whole = await browser.text(".range");
        await browser.click("#timeline-panel button", "Zoom in");
        assert.notEqual(await browser.text(".range"), whole);
        await browser.click("#timeline-panel button", "Show all");
        assert.equal(await browser.text(".range"), whole);
        await browser.press("#timeline-panel canvas[tabindex]", "ArrowDown", "ArrowRight", "ArrowRight", "+");
        const [, index] = (await browser.text("#timeline-panel .detail")).match(/wavefront 1, .*(#\d+) .* on line/);
        await browser.press("#timeline-panel canvas[tabindex]", "Enter");
        assert.equal(await browser.text("[aria-label=Instructions] [aria-selected] .number"), index);
    });

    it("shows the lanes of a conflict on one bank", async () => {
        await browser.click("#accesses-tab");
        assert.match(await browser.text("#accesses-panel h3"), /read of 'tile': 32 passes, where 1 would do/);
        assert.equal(await browser.count("td.conflict"), 31);
        await browser.click("#accesses-panel .row", "read of 'in', line 5");
        assert.equal(await browser.count(".segment"), 4);
        assert.match(await browser.text("#accesses-panel .legend"), /wasted bytes: 0%/);
    });

    it("steps from barrier to barrier", async () => {
        await browser.click("#cells-tab");
        assert.match(await browser.text("#cells-panel"), /to the barrier on line 6.*writes 1,024 and reads 0/);
        await browser.click("#cells-panel button", "Later");
        await browser.press("#cells-panel canvas", "ArrowRight");
        assert.match(await browser.text("#cells-panel .detail"), /tile\[0\]\[1\].*Read by work-item 32 \(0, 1\)/);
    });

    it("explains the figures of the launch", async () => {
        await browser.click("#answer .card:nth-child(2) .link");
        assert.match(await browser.text("#views > :not([hidden])"), /Occupancy.*achieved.*wavefront slots/);
    });

    it("turns dark, and stays silent in every view", async () => {
        const paper = () => browser.call(() => getComputedStyle(document.body).backgroundColor);
        const light = await paper();
        await browser.click("#theme");
        assert.notEqual(await paper(), light);
        await visitEveryView();
    });
}

function testFaults() {
    it("marks the missing column of a halo", async () => {
        const launch = "--kernel short_halo --global 8,8 --local 8,8 --arg in=iota:80 --arg out=zeros:64";
        await browser.open(produce("html", "check", views, launch, 1));
        await browser.click("#cells-tab");
        assert.match(await browser.text("#cells-panel"), /reads 8 cells that nothing wrote.*tile\[0\]\[9\]: Never/);
        await visitEveryView();
    });

    it("marks cells that are read before they are written", async () => {
        await browser.open(produce("html", "check", views, "--kernel uncleared --global 64 --local 64", 1));
        await browser.click("#cells-tab");
        assert.match(await browser.text("#cells-panel"), /writes 64 and reads 64.*reads 64 cells that nothing wrote/);
    });

    it("finds the work-group that races", async () => {
        const launch = "--kernel race --global 256 --local 64 --arg in=iota:256 --arg out=zeros:256";
        await browser.open(produce("html", "run", views, launch, 1));
        assert.match(await browser.text("#findings"), /data-race/);
        await browser.click("#cells-tab");
        assert.match(await browser.text("#cells-panel"), /Work-group 3.*Races on 32 cells.*item 0 writes it.*item 1 reads it/);
        await visitEveryView();
    });

    it("opens on the array that is overrun, and draws the cell past its end", async () => {
        await browser.open(produce("html", "check", kernelFile("halo.cu"), "--kernel overrun --grid 1 --block 64", 1));
        await browser.click("#cells-tab");
        assert.match(await browser.text("#cells-panel"), /out of bounds at 1 cell, first at tile\[66\]/);
        assert.match(await browser.text("#cells-panel .detail"), /tile\[66\]/);
    });

    it("shows a copy, and the bytes that a stride wastes", async () => {
        await browser.open(produce("html", "profile", views, copying));
        await visitEveryView();
        assert.match(await browser.text("#cells-panel .detail"), /Written by a copy on line 35/);
        assert.match(await browser.text("#timeline-panel .legend"), /copy in flight/);
        assert.match(await browser.text("#accesses-panel .legend"), /wasted bytes: 88%/);
    });

    it("keeps markup in names and comments as text", async () => {
        const markup = "</script><script>console.log(1)</script><!-- <img src=x> \"'&amp;";
        const file = path.join(folder, "<b id=\"planted\">'.cl");
        fs.writeFileSync(file, `__kernel void k(__global int* out) {\r\n    out[0] = 1; // ${markup}\r\n}\r\n`);
        const page = produce("html", "run", file, "--global 64 --local 64 --arg out=zeros:1", 1);
        await browser.open(page);
        await visitEveryView();
        assert.ok((await browser.text("#findings")).includes(markup));
        assert.ok((await browser.text("#source-panel [aria-selected]")).includes(markup));
        assert.equal(await browser.text(".file-name"), file);
        assert.equal(await browser.count("img, #planted"), 0);
        assert.ok(fs.readFileSync(page, "utf8").includes("out[0] = 1; // &lt;/script&gt;"));
    });
}

function testSizes() {
    const largestPage = 5e6;

    it("stays small for a million work-items", async () => {
        const page = produce("html", "profile", views, `${transposition(1024)} --no-advice`);
        assert.ok(fs.statSync(page).size < largestPage);
        await browser.open(page);
        await visitEveryView();
        // Two groups of this size fit on a unit, and the later ones take their rows.
        const slots = await browser.call(() =>
            timelineRows(report.profile.timeline).filter(({ groups }) => groups).map(({ groups }) => groups.length));
        assert.equal(slots.length, 2);
        assert.ok(slots[0] > 1);
    });

    it("stays small for a long source and a long kernel", async () => {
        const file = path.join(folder, "long.cl");
        fs.writeFileSync(file, `${"// <<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<\n".repeat(40000)}
            __kernel void k(__global int* out) {
                __local int tile[256];
                for (int i = 0; i < 400; ++i) {
                    tile[get_local_id(0)] = i;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    out[get_local_id(0)] += tile[255 - get_local_id(0)];
                    barrier(CLK_LOCAL_MEM_FENCE);
                }
            }`);
        const page = produce("html", "run", file, "--global 256 --local 256 --arg out=zeros:256 --no-advice");
        assert.ok(fs.statSync(page).size < largestPage);
        await browser.open(page);
        await visitEveryView();
        assert.match(await browser.text("#source-panel"), /40002 +__kernel void k/);
        assert.match(await browser.text("#cells-panel"), /Only the beginning/);
    });
}

describe("The page", () => {
    after(() => browser.close());
    describe("of a profile", testProfile);
    describe("of faults and copies", testFaults);
    describe("as a debugger", require("./debugger_tests.js"));
    describe("in a small window", require("./place_tests.js"));
    describe("and its pictures", require("./picture_tests.js"));
    describe("of a large launch", testSizes);
});

describe("The trace", () => {
    it("has a thread for each wavefront, whose slices follow each other, and the copies", () => {
        const { traceEvents } = JSON.parse(fs.readFileSync(produce("trace", "profile", views, copying)));
        const ofPhase = (phase) => traceEvents.filter(({ ph }) => ph === phase);
        assert.deepEqual(ofPhase("M").map(({ args }) => args.name), ["work-group 0", "wavefront 0", "wavefront 1"]);
        const slices = ofPhase("X").filter(({ tid }) => tid === 1);
        assert.ok(slices.some(({ name, args }) => name === "async_copy" && args.line >= 36));
        slices.slice(1).forEach(({ ts }, earlier) => assert.ok(ts > slices[earlier].ts + slices[earlier].dur - 1e-9));
        assert.ok(ofPhase("b").length > 0);
        assert.deepEqual(ofPhase("b").map(({ id }) => id), ofPhase("e").map(({ id }) => id));
    });
});
