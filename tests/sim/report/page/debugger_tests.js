"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { it } = require("node:test");
const { browser, folder, kernelFile, stagesim, produce, visitEveryView } = require("./pages.js");

const source = "#steps-panel .rows";
const line = () => browser.text(`${source} [aria-selected]`);
const caption = () => browser.text("#steps-panel .caption");
const story = () => browser.text("#steps-panel .detail");
const followChosenValue = () => browser.click("#steps-panel .lanes [aria-selected]");

// The values in the row of the lanes' table that has this heading.
function lanesOf(heading) {
    return browser.call((wanted) => {
        const row = [...document.querySelectorAll(".lanes tr")].find((each) => each.firstChild.textContent === wanted);
        return [...row.querySelectorAll("td.value")].map((cell) => cell.lastChild.textContent);
    }, heading);
}

const racing = "--kernel race --global 256 --local 64 --arg in=iota:256 --arg out=zeros:256";

function testFaults() {
    it("opens at a race in OpenCL C, and lands on the write", async () => {
        await browser.open(produce("html", "run", kernelFile("views.cl"), racing, 1));
        assert.match(await browser.text("#answer"), /Mend the data-race first.*line 26/);
        assert.equal(await browser.text("#steps-panel h2"), "Work-group 3");
        assert.match(await story(), /Work-item 1 reads tile\[0\] as 192 on line 30. A race/);
        await followChosenValue();
        assert.match(await line(), /tile\[t\] = in/);
        assert.match(await story(), /Work-item 0 sets tile\[0\] to 192/);
        assert.deepEqual((await lanesOf("t")).slice(0, 3), ["0", "1", "2"]);
    });

    it("opens at a stale read in the DSL, and lands on the write that lacks its ack", async () => {
        const launch = "--device rv730 --acks manual --global 64 --local 64 --arg in=iota:64 --arg out=zeros:64";
        await browser.open(produce("html", "run", kernelFile("stale.cpp"), launch, 1));
        assert.match(await story(), /reads tile\[63\] as 7 on line 12. Stale/);
        assert.equal((await lanesOf("mirrored"))[0], "7");
        assert.match(await browser.text(".flights"), /wavefront 1's writes to 32 cells of tile, not acknowledged/);
        await followChosenValue();
        assert.match(await line(), /tile\[item\] = in\[item\]/);
        assert.match(await story(), /Work-item 63 sets tile\[63\] to 63/);
    });

    it("leads from a wrong output in CUDA to the halo's wrong index", async () => {
        const file = kernelFile("halo.cu");
        const launch = `--kernel blur --against ${file}:plain --grid 4 --block 64 --arg in=iota:260 --arg out=zeros:256`;
        await browser.open(produce("html", "verify", file, launch, 1));
        assert.equal(await browser.text("#steps-panel h2"), "Work-group 2");
        assert.match(await story(), /Work-item 62 sets out\[190\] to 574/);
        await browser.click(".lanes tr.variable td.value", "574");
        assert.match(await line(), /sum \+= tile/);
        await browser.click(".lanes tr.read td.value", "[64]");
        assert.match(await line(), /tile\[64 \+ item\] = in/);
        assert.match(await caption(), /wavefront 0, line 8, 2 of 32 lanes/);
        assert.match(await browser.text(".lanes tr.read"), /reads in\[193\]/);
    });

    it("opens at a lab's wrong output", async () => {
        stagesim(["lab", "init", "mine", "--lab", "2", "--language", "opencl"]);
        stagesim(["lab", "check", "--html", "steps.html"], 1, path.join(folder, "mine"));
        await browser.open(path.join(folder, "mine", "steps.html"));
        assert.match(await browser.text("#findings"), /out\[0\] is 500, and should be 530/);
        assert.match(await story(), /sets out\[0\] to 500/);
        await visitEveryView();
    });
}

function testStepping() {
    it("steps both ways by line, wavefront and barrier, in the group that was asked for", async () => {
        await browser.open(produce("html", "check", kernelFile("views.cl"), `${racing} --group 1`, 1));
        await browser.click("#steps-tab");
        assert.equal(await browser.text("#steps-panel h2"), "Work-group 1");
        const start = await caption();
        await browser.press(source, "ArrowDown");
        assert.match(await caption(), /wavefront 0, line 26/);
        assert.equal((await lanesOf("writes tile"))[1], "65");
        await browser.press(source, "ArrowUp");
        assert.equal(await caption(), start);
        await browser.press(source, "PageDown");
        assert.match(await caption(), /wavefront 0, line 28/);
        await browser.click("[aria-label='Wavefront forward']");
        assert.match(await caption(), /wavefront 1, line 28/);
        await browser.press(source, "End", "PageUp");
        assert.match(await caption(), /wavefront 1, line 28/);
        assert.equal(await browser.count(".array td.value"), 64);
    });

    it("follows an atomic to the lane before, and names the other group of a race", async () => {
        const file = path.join(folder, "counting.cl");
        fs.writeFileSync(file, `kernel void k(global int* out) {
            local int count;
            if (get_local_id(0) == 0) count = 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            int ticket = atomic_inc(&count);
            out[get_local_id(0)] = 1;
        }`);
        await browser.open(produce("html", "check", file, "--global 16 --local 8", 1));
        assert.match(await story(), /A race: .*of group 0.*of group 1.*--group/);
        await browser.click(`${source} .row`, "atomic_inc");
        await browser.click(".lanes tr.read td.value", "5");
        assert.match(await story(), /Work-item 4 sets count.* to 5 on line 5/);
    });

    it("follows a value through a copy", async () => {
        const file = path.join(folder, "through.cl");
        fs.writeFileSync(file, `kernel void k(global int* scratch, global int* out) {
            local int tile[64];
            scratch[get_local_id(0)] = 100 + get_local_id(0);
            barrier(CLK_GLOBAL_MEM_FENCE);
            event_t copied = async_work_group_copy(tile, scratch, 64, 0);
            wait_group_events(1, &copied);
            out[get_local_id(0)] = tile[63 - get_local_id(0)];
        }`);
        await browser.open(produce("html", "check", file, "--global 64 --local 64"));
        await browser.click("#steps-tab");
        await browser.click(`${source} .row`, "out[get_local_id");
        await browser.click(".lanes tr.read td.value", "163");
        assert.match(await story(), /Work-item 63 sets scratch\[63\] to 163 on line 3/);
        await browser.press(source, "End");
        assert.equal(await browser.text(".flights"), "");
        await browser.click(`${source} .row`, "async_work_group_copy");
        assert.match(await browser.text(".flights"), /a copy of 64 cells of tile from scratch/);
    });
}

module.exports = () => {
    testFaults();
    testStepping();
};
