// The debugger's model: one work-group's steps, and for each value the write that made it.
/* global BigInt, cellName */
/* exported StepLog */

const effectKinds = ["assignment", "read", "write", "copy", "product"];

function lanesIn(hexadecimal = "0") {
    return [...BigInt(`0x${hexadecimal}`).toString(2)].reverse().flatMap((bit, lane) => (bit === "1" ? [lane] : []));
}

// A list may be given by its first entry, its step and its length.
function unpackList(list = []) {
    const { from, step, count } = list;
    return Array.isArray(list) ? list : Array.from({ length: count }, (_, number) => (step ? from + number * step : from));
}

// An effect has an entry for each lane, or for each cell that a copy writes.
class StepLog {
    constructor(packed) {
        Object.assign(this, packed);
        // For each variable of a work-item and each cell, the entries that wrote it, in their order.
        this.writes = new Map();
        this.flights = [];
        this.steps = packed.steps.map(([wavefront, lanes, file, line, isBarrier, effects], number) => {
            const step = { number, wavefront, lanes: lanesIn(lanes), path: packed.files[file], line, isBarrier };
            step.effects = effects.map((effect) => this.unpackEffect(step, effect));
            step.effects.slice(1).forEach((effect, before) => StepLog.linkAtomicLanes(step.effects[before], effect));
            return step;
        });
        this.markRace();
    }

    unpackEffect(step, [kind, target, lanes, cells, values, { outside, stale, source, sourceCells, until }]) {
        const effect = { step, kind: effectKinds[kind], until, source: this.arrays[source] };
        effect.target = (effect.kind === "assignment" ? this.variables : this.arrays)[target];
        const [laneList, outsideLanes, staleLanes] = [lanes, outside, stale].map((mask) => lanesIn(mask));
        const [cellList, sourceList] = [cells, sourceCells].map((list) => unpackList(list));
        effect.entries = unpackList(values).map((value, position) => {
            const lane = laneList[position];
            return {
                effect, value, lane, item: step.wavefront * this.width + lane, cell: cellList[position],
                sourceCell: sourceList[position], isOutside: outsideLanes.includes(lane), isStale: staleLanes.includes(lane),
            };
        });
        effect.entries.filter(({ isOutside }) => !isOutside).forEach((entry) => this.follow(entry));
        if (until !== undefined) {
            this.flights.push(effect);
        }
        return effect;
    }

    // The lanes of one atomic take turns, so a lane may read what an earlier one has just written.
    static linkAtomicLanes(read, write) {
        const isPair = read.kind === "read" && write.kind === "write" && read.target === write.target;
        for (const entry of isPair ? read.entries : []) {
            const earlier = write.entries.findLast(({ lane, cell }) => lane < entry.lane && cell === entry.cell);
            if (earlier && earlier.value === entry.value && (!entry.origin || entry.origin.value !== entry.value)) {
                entry.origin = earlier;
            }
        }
    }

    writesTo(target, item, cell) {
        const key = target.space && target.space !== "private" ? cell : `${item} ${cell}`;
        if (!this.writes.has(target)) {
            this.writes.set(target, new Map());
        }
        const byKey = this.writes.get(target);
        return byKey.get(key) || byKey.set(key, []).get(key);
    }

    follow(entry) {
        const { effect: { kind, target, source }, item, cell, sourceCell } = entry;
        if (kind === "read" || kind === "copy") {
            entry.origin = (kind === "read" ? this.writesTo(target, item, cell) : this.writesTo(source, item, sourceCell)).at(-1);
        }
        if (kind !== "read") {
            this.writesTo(target, item, cell).push(entry);
        }
    }

    // The entry whose value a variable or a cell holds after a step.
    writeAt(step, target, item, cell) {
        return this.writesTo(target, item, cell).findLast(({ effect }) => effect.step.number <= step.number);
    }

    entryOf({ step, effect, entry }) {
        return effect === undefined ? undefined : this.steps[step].effects[effect].entries[entry];
    }

    // The finding names one pair of lanes. Others of the same two accesses race with each other too.
    markRace() {
        const [one, other] = this.marks.map((mark) => this.entryOf(mark));
        if (!one || !this.finding.kind.endsWith("race")) {
            return;
        }
        if (!other) {
            one.hasUnseenRival = true;
            return;
        }
        for (const [own, rivals] of [[one, other], [other, one]]) {
            const byCell = new Map(rivals.effect.target === own.effect.target ? rivals.effect.entries.map((entry) => [entry.cell, entry]) : []);
            for (const entry of own.effect.entries) {
                const rival = byCell.get(entry.cell);
                entry.rival = rival && rival.item !== entry.item ? rival : undefined;
            }
            own.rival = rivals;
        }
    }

    // The write to blame for a value, and the copies through which the value came from there.
    trace(entry) {
        const copies = [];
        let write = entry.effect.kind === "read" ? entry.rival || entry.origin : entry;
        while (write && write.effect.kind === "copy" && write.origin && !write.rival) {
            copies.push(write);
            write = write.origin;
        }
        return { write, copies };
    }

    inFlightAt({ number }) {
        return this.flights.filter(({ step, until }) => step.number <= number && number < until);
    }

    // The nearest step in a direction that passes the test.
    seek(step, direction, test) {
        for (let number = step.number + direction; this.steps[number]; number += direction) {
            if (test(this.steps[number])) {
                return this.steps[number];
            }
        }
        return undefined;
    }

    // "tile[3][0]", "points[2].x"
    static nameOf(target, cell) {
        if (!target.space) {
            return target.name;
        }
        const index = Math.floor(cell / target.scalars);
        const part = cell - index * target.scalars;
        return cellName(target, index) + (target.scalars > 1 ? target.parts[part] || `.${part}` : "");
    }
}
