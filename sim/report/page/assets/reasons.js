// How each stall reason looks, and what it means.
/* global report, element, percent */
/* exported reasons, cyclesOf, legend, stallBar, breakdown, swatch */

const reasonLooks = {
    global_memory: { colour: "blue", why: "Such a load takes hundreds of cycles." },
    async_copy: { colour: "sky", why: "Work between a copy's start and its wait would hide it." },
    wait_ack: { colour: "vermilion", why: "A read could overtake an earlier write, so it has to wait." },
    local_memory: { colour: "orange", why: "Local memory is quick, but not instant." },
    bank_conflict: { colour: "purple", why: "Lanes that want different words of one bank take turns." },
    local_queue: { colour: "orange", striped: true, why: "Accesses come faster than the banks serve them." },
    global_queue: { colour: "blue", striped: true, why: "Accesses come faster than memory takes them." },
    barrier: { colour: "yellow", why: "No one passes a barrier until the last has reached it." },
    dependency: { colour: "grey", why: "The instruction needs a value that is still being computed." },
    pipe_busy: { colour: "grey", striped: true, why: "Other instructions hold the unit." },
    control: { colour: "pale-grey", striped: true, why: "It has to be fetched at the start, after a branch and in a new clause." },
    not_selected: { colour: "pale-grey", why: "The scheduler chose another wavefront that was ready too." },
};

// The report's reasons in its order, then issuing, which is what a wavefront does when it does not wait.
const reasons = [
    ...report.reasons.map(({ name, awaited }) => ({
        ...reasonLooks[name],
        name,
        meaning: `wavefronts wait for ${awaited}`,
    })),
    { name: "issue", colour: "green", meaning: "wavefronts execute instructions", why: "This is the useful part." },
];

// By reason, for anything with `stalls`, `exposed` and `issued`.
function cyclesOf(counters, onlyExposed) {
    return [...(onlyExposed ? counters.exposed : counters.stalls), counters.issued];
}

function painted(name, reason) {
    const made = element(reason.striped ? `${name}.striped` : name);
    made.style.backgroundColor = `var(--${reason.colour})`;
    return made;
}

function swatch(reason) {
    return painted("span.swatch.outlined", reason);
}

function largestFirst(cycles) {
    return reasons
        .map((reason, position) => ({ reason, cycles: cycles[position] }))
        .filter((part) => part.cycles > 0)
        .sort((first, second) => second.cycles - first.cycles);
}

// The reasons that take a visible share of these cycles.
function legend(cycles, leastShare = 0.01) {
    const total = cycles.reduce((sum, each) => sum + each, 0);
    const parts = largestFirst(cycles).filter((part) => part.cycles >= total * leastShare);
    return element("div.legend", parts.map(({ reason, cycles: share }) => {
        const entry = element("span", swatch(reason), element("b", reason.name), ` ${percent(share / total)}: `,
            element("span.faint", reason.meaning.replace("wavefronts ", "")));
        entry.title = reason.why;
        return entry;
    }));
}

function stallBar(cycles, fullBar) {
    // In one order for all bars, so that they can be compared.
    const parts = largestFirst(cycles).sort((first, second) => reasons.indexOf(first.reason) - reasons.indexOf(second.reason));
    return element("span.bar", parts.map(({ reason, cycles: length }) => {
        const piece = painted("span", reason);
        piece.style.width = `${(100 * length) / fullBar}%`;
        piece.title = `${reason.name}: ${reason.meaning}`;
        return piece;
    }));
}

// The largest reasons in words, each as a share of `total`.
function breakdown(cycles, total, onlyExposed) {
    const parts = largestFirst(cycles).filter((part, _, [largest]) => part.cycles >= largest.cycles / 10);
    return parts.slice(0, 3).map(({ reason, cycles: length }) => element("p",
        swatch(reason), element("b", reason.name),
        ` ${percent(length / total)} of ${onlyExposed ? "the cycles that cost time" : "all cycles"}: ${reason.meaning}. `,
        element("span.faint", reason.why)));
}
