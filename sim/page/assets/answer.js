// What comes first: verdict, time, main cause and best advice. Then the findings, and the view of all advice.
/* global report, element, button, counted, percent, reasons, swatch, showView */
/* exported showAnswer, buildAdvice */

function lineLink(place) {
    return button(`line ${place.line}`, () => showView("source").showLine(place), "button.link");
}

function quotedLine(place) {
    const role = place.role ? `${place.role}, ` : "";
    return place.line > 0 && element("p", role, lineLink(place), ": ", element("code", place.source.trim()));
}

function card(title, ...children) {
    return element("div.card", element("h2", title), children);
}

function verdictCard() {
    let look = report.checked && report.finished ? ".good" : "";
    let remark = report.checked ? "For this launch and these inputs." : "A profile does not look for races.";
    if (report.errors > 0) {
        look = ".alarm";
        remark = report.finished ? "The results cannot be trusted." : "The kernel cannot finish.";
    }
    return card("Verdict", element(`div.figure${look}`, report.verdict), element("p.faint", remark),
        report.refusal && element("p", `No profile: ${report.refusal}`));
}

function timeCard({ time, cycles, overheadCycles }) {
    const overhead = overheadCycles > cycles / 4 && `, ${percent(overheadCycles / cycles)} of it launch overhead`;
    return card("Predicted time", element("div.figure", time), element("p.faint", counted(cycles, "cycle"), overhead));
}

function causeCard({ name, share, waiting, awaited }) {
    const reason = reasons.find((each) => each.name === name);
    const meaning = name === "issue"
        ? `The schedulers are busy ${percent(share)} of the time, so only fewer instructions would help much.`
        : `In ${percent(share)} of the stalls that cost time, ${reason.meaning}. ${reason.why}`;
    const hasOtherLine = awaited.line > 0 && awaited.line !== waiting.line;
    return card("Main cause", element("div.figure", swatch(reason), name), element("p", meaning),
        waiting.line > 0 &&
            element("p", "Most of it on ", lineLink(waiting), hasOtherLine && [", which waits for ", lineLink(awaited)], "."));
}

function adviceHeadline(advice) {
    return advice.simulated ? `${advice.speedup.toFixed(2)} times as fast` : "A hint, not simulated";
}

function lackOfAdvice() {
    if (report.advised) {
        return "None: of the changes that stagesim knows, none makes this launch notably faster.";
    }
    return report.errors > 0 ? "Mend the errors first." : "No changes were tried.";
}

function adviceCard([best]) {
    if (!best) {
        return card("Best advice", element("p", lackOfAdvice()));
    }
    return card("Best advice", element(best.simulated ? "div.figure.good" : "div.figure", adviceHeadline(best)),
        element("p", best.line > 0 && ["On ", lineLink(best), ": "], best.message));
}

function findingEntry(finding) {
    return element(`div.entry.${finding.severity}`,
        element("h3", `${finding.severity}: ${finding.kind} `,
            finding.count > 1 && element("span.faint", `(${counted(finding.count, "time")})`)),
        element("p", finding.message), finding.locations.map(quotedLine), element("p.faint", finding.explanation),
        finding.fix && element("p", element("b.good", "Fix: "), finding.fix.message));
}

function showAnswer() {
    const { profile, findings } = report;
    document.getElementById("title").append(report.kernel, report.device && ` on ${report.device}`);
    document.getElementById("launch").append(`${report.global} work-items, in groups of ${report.local}`);
    document.getElementById("answer").append(verdictCard(),
        ...(profile ? [timeCard(profile), causeCard(profile.cause), adviceCard(report.advice)] : []));
    document.getElementById("findings").append(...findings.items.map(findingEntry),
        findings.omitted > 0 ? `And ${counted(findings.omitted, "more finding")}, which --json lists.` : "");

    const notes = [...report.notes];
    if (profile && profile.timedGroups < profile.groups) {
        notes.push(`${profile.timedGroups} of ${counted(profile.groups, "work-group")} were timed, and scaled up.`);
    }
    notes.push(profile && profile.validation);
    document.getElementById("notes").append(...notes.map((note) => element("p", note)));
}

function buildAdvice(panel) {
    const introduction = "Each change with a figure was made to the kernel, checked to be clean with the same " +
        "output for these inputs, and timed. The gains do not add up: each is for that change alone.";
    panel.append(element("p.faint", report.advice.length > 0 ? introduction : lackOfAdvice()));
    for (const advice of report.advice) {
        panel.append(element(advice.simulated ? "div.entry.advice" : "div.entry",
            element("h3", `${advice.kind}: ${adviceHeadline(advice)} `,
                advice.simulated && element("span.faint", `(saves ${counted(advice.cycles_saved, "cycle")})`)),
            element("p", advice.message), quotedLine(advice)));
    }
}
