// What comes first: verdict, time, main cause and best advice. Then the findings, and the view of all advice.
/* global grouped, report, element, link, counted, percent, reasons, swatch, sourceFiles */
/* exported showAnswer, buildAdvice, lineLink */

const adviceTitles = {
    "pad-array": "Pad the array",
    "batch-reads": "Batch the reads",
    "align-vectors": "Use aligned vectors",
    "drop-barrier": "Drop a barrier",
    "spread-copy": "Share the copying",
    "wait-later": "Wait later",
    "resize-groups": "Resize the groups",
    "coalesce-access": "Coalesce the access",
};

const validationWords = { estimated: "estimates", fitted: "published figures", measured: "a real card" };

function lineLink({ file, line }) {
    return link(`line ${line}`, "source", { file: sourceFiles.findIndex(({ path }) => path === file), line });
}

function quotedLine(place) {
    return place.line > 0 &&
        element("p.quote", element("span", lineLink(place), " ", place.role), element("code", place.source.trim()));
}

function card(title, ...children) {
    return element("div.card", element("h2", title), children);
}

function capitalised(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

function verdictCard() {
    const [chief, ...others] = report.verdict.split(", ");
    let look = report.checked && report.finished ? ".good" : "";
    const scope = (report.hasSeveralLaunches ? "these launches" : "this launch") +
        (report.holdsForAllData ? ", whatever the buffers hold" : " and these inputs");
    let remark = report.checked ? `For ${scope}.` : report.kernel && "A profile does not look for races.";
    if (report.errors > 0) {
        look = ".alarm";
        remark = report.finished ? "Details are below." : "The kernel did not finish.";
    }
    return card("Verdict", element(`div.figure${look}`, capitalised(chief)),
        report.condition && element("p", report.condition), element("p", others.join(", ")),
        element("p.faint", remark), report.ending && element("p", `The program ${report.ending}`),
        report.refusal && element("p", `No profile: ${report.refusal}`));
}

function timeCard({ time, range, cycles, overheadCycles, validation }) {
    const overhead = overheadCycles > cycles / 4 && `, ${percent(overheadCycles / cycles)} of it launch overhead`;
    return card("Predicted time", element("div.figure", time.replace("us", "\u00b5s")),
        element("p", counted(cycles, "cycle"), overhead),
        element("p", `Likely ${range.replaceAll("us", "\u00b5s")}.`),
        element("p.faint", "Based on ", link(validationWords[validation], "figures"), "."));
}

function causeCard({ name, share, runnerUp, runnerUpShare, bottleneck, waiting, awaited }) {
    const [reason, next] = [name, runnerUp].map((wanted) => reasons.find((each) => each.name === wanted));
    const meaning = name === "issue"
        ? `The schedulers are busy ${percent(share)} of the time, so only fewer instructions would help much`
        : `For ${percent(share)} of the idle time, ${reason.meaning}`;
    const hasOtherLine = awaited.line > 0 && awaited.line !== waiting.line;
    const where = waiting.line > 0 &&
        [": see ", lineLink(waiting), hasOtherLine && [", which waits for ", lineLink(awaited)]];
    return card("Main cause", element("div.figure", swatch(reason), name), element("p", meaning, where, "."),
        next && element("p", "Then ", swatch(next), element("b", next.name),
            `, ${percent(runnerUpShare)}: ${next.meaning.replace("wavefronts", "they")}.`),
        (bottleneck || !next) && name !== "issue" &&
            element("p.faint", bottleneck ? `${capitalised(bottleneck)}.` : reason.why));
}

function adviceHeadline({ kind, simulated, speedup }) {
    return [`${adviceTitles[kind] || kind}: `,
        simulated ? element("span.good", `${speedup.toFixed(2)} times as fast`) : element("span.faint", "a hint")];
}

function lackOfAdvice() {
    if (report.advised) {
        return "None of the changes that stagesim knows makes this launch notably faster.";
    }
    return report.errors > 0 ? "Mend the errors first: a faulty kernel has no right output to keep."
        : "No changes were tried.";
}

function adviceCard() {
    const [best] = report.advice;
    const mendable = report.findings.items.find(({ severity, fix }) => severity === "error" && fix);
    if (mendable) {
        const [place] = mendable.locations;
        return card("Best advice", element("div.figure", `Mend the ${mendable.kind} first`),
            element("p", place && ["For the error on ", lineLink(place), ": "], mendable.fix.message),
            element("p.faint", "The kernel was run with this change, and that error was gone."));
    }
    if (!best) {
        return card("Best advice", element("p", lackOfAdvice()));
    }
    return card("Best advice", element("div.figure", adviceHeadline(best)),
        element("p", best.line > 0 && ["On ", lineLink(best), ": "], best.message));
}

// Only the first error starts open, so that the views below keep their room.
function findingEntry({ severity, kind, count, message, locations, explanation, fix }, position) {
    const entry = element(`details.entry.${severity}`,
        element("summary", element("b", `${severity}: ${kind}`), count > 1 && ` (${counted(count, "time")})`,
            element("span.message", message)),
        locations.map(quotedLine), element("p.faint", explanation),
        fix && element("p", element("b.good", "Fix: "), fix.message));
    entry.open = position === 0 && severity === "error";
    return entry;
}

function kernelsCard({ items, omitted }) {
    const row = ({ name, text, page, hasError }) => element("p",
        page > 0 ? Object.assign(element("a", name), { href: `?kernel=${page}` }) : element("b", name), `: ${text}`,
        page > 0 && hasError && [" ", Object.assign(element("a", "Step through its error."), { href: `?kernel=${page}#steps` })]);
    return card("Kernels", items.map(row), omitted > 0 && `And ${grouped(omitted)} more, which the JSON report lists.`);
}

function showAnswer() {
    const { profile, findings } = report;
    document.getElementById("title").append(report.kernel, report.device && ` on ${report.device}`);
    document.getElementById("launch").append(`${report.launch}.`,
        profile ? ` A wavefront (or warp) runs up to ${profile.width} of them together, as its lanes.` : "");
    document.getElementById("answer").append(verdictCard(),
        ...(report.kernels.items.length > 0 ? [kernelsCard(report.kernels)] : []),
        ...(profile ? [timeCard(profile), causeCard(profile.cause), adviceCard()] : []));
    document.getElementById("findings").append(...findings.items.map(findingEntry),
        findings.omitted > 0 ? `And ${counted(findings.omitted, "more finding")}, which the JSON report lists.` : "");
    const acks = (profile ? profile.figures : []).filter(([label]) => label === "Acks").map((row) => row.join(": "));
    document.getElementById("notes").append(...[...acks, ...report.notes].map((note) => element("p", note)));
}

function buildAdvice(panel) {
    const introduction = "Each change with a figure was made to the kernel, checked to be clean with the same " +
        "output for these inputs, and timed. The gains do not add up: each is for that change alone. A hint is a " +
        "change that could not be tried.";
    const entries = report.advice.map((advice) => element(advice.simulated ? "div.entry.advice" : "div.entry",
        element("h3", adviceHeadline(advice),
            advice.simulated && element("span.faint", ` (saves ${counted(advice.cycles_saved, "cycle")})`)),
        element("p", advice.message), quotedLine(advice)));
    panel.append(element("p.faint", entries.length > 0 ? introduction : lackOfAdvice()), element("div.scroller", entries));
}
