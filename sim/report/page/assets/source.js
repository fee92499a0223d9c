// The source beside the listing, linked both ways, with a bar of cycles on each line and instruction.
/* global report, element, link, detailBox, counted, percent, choiceList, notePlace */
/* global reasons, cyclesOf, legend, stallBar, breakdown */
/* exported instructions, sourceFiles, codeCell, sourceLineOf, buildSource */

const sourceFiles = [...document.querySelectorAll("#sources pre")].map((pre) => ({
    path: pre.dataset.path,
    lines: pre.textContent.replace(/\n$/, "").split("\n"),
}));

// By index, in the order of the listing.
const instructions = new Map((report.listing ? [...report.listing.items] : [])
    .sort((first, second) => first.index - second.index)
    .map((instruction) => [instruction.index, instruction]));

function sourceLineOf({ file, line }) {
    return (sourceFiles[file] && sourceFiles[file].lines[line - 1]) || "";
}

// Its tooltip shows what a narrow window cuts off.
function codeCell(text) {
    const [, code, comment] = text.match(/^(.*?)(\/\/.*)?$/s);
    const cell = element("span.text", code, comment && element("span.comment", comment));
    cell.title = text.trim();
    return cell;
}

function sumOf(numbers) {
    return numbers.reduce((sum, number) => sum + number, 0);
}

// At a barrier a wavefront waits for what others do, and in a queue for what others have put there.
function causeName(waiting, { index, reason }) {
    const { name } = reasons[reason];
    if (name === "barrier" || (index === waiting.index && /_queue|pipe_busy|not_selected|bank_conflict/.test(name))) {
        return `another wavefront's #${index}`;
    }
    return index === waiting.index ? `an earlier #${index}` : `#${index}`;
}

class SourceView {
    constructor(panel) {
        this.onlyExposed = false;
        this.place = {};
        this.start = {};
        this.lineRows = new Map();
        this.instructionRows = new Map();
        this.source = choiceList("Source", this.makeLineRows(), (line) => this.chooseLine(line));
        this.listing = choiceList("Instructions", this.makeInstructionRows(), (item) => this.chooseInstruction(item));
        this.legend = element("div");
        this.detail = detailBox("Choose a line or an instruction, by a click or with the arrow keys.");
        const listingTitle = report.profile ? `As compiled for ${report.device}` : "Instructions, as written";
        const omitted = report.listing ? report.listing.omitted : 0;
        panel.append(report.profile ? this.makeControls() : "", this.legend,
            element("div.columns",
                element("div", element("h2", "Source"), this.source.box),
                element("div", element("h2", listingTitle, omitted > 0 && ` (${omitted} more are left out)`),
                    this.listing.box)),
            [...instructions.values()].some(({ text }) => text.startsWith("extra: ")) ? element("p.faint",
                "An \u2018extra\u2019 is a step that the device's compiler adds, and that the source does not show.") : "",
            this.detail);
        if (report.profile) {
            this.drawBars();
        }
        const finding = report.findings.items.find(
            ({ severity, locations }) => locations.length > 0 && (severity === "error" || !report.profile));
        if (finding || report.profile) {
            const { file, line } = finding ? finding.locations[0] : report.profile.cause.waiting;
            this.start = { file: sourceFiles.findIndex(({ path }) => path === file), line };
        }
        this.show({});
    }

    makeControls() {
        this.mode = element("select", element("option", "all cycles of all wavefronts"),
            element("option", "only the waits that cost time, since no other wavefront could run"));
        this.mode.addEventListener("change", () => this.show({ ...this.place, exposed: this.mode.selectedIndex }));
        return element("div.controls", element("label", "The bars show ", this.mode));
    }

    makeLineRows() {
        const rows = [];
        const findingPlaces = report.findings.items.flatMap(
            ({ kind, severity, locations }) => locations.map((place) => ({ ...place, kind, severity })));
        sourceFiles.forEach(({ path, lines }, file) => {
            rows.push(element("div.file-name", path));
            const unreached = report.unreached[path] || { lines: [], barriers: [] };
            lines.forEach((text, position) => {
                if (text === "" && !lines[position - 1]) {
                    return;
                }
                const line = position + 1;
                const finding = findingPlaces.find((place) => place.line === line && place.file === path);
                const row = element("div.row", element("span.number", line), codeCell(text),
                    finding && element(finding.severity === "error" ? "b.note.alarm" : "span.note.faint", finding.kind));
                if (unreached.lines.includes(line)) {
                    row.classList.add("unreached");
                    row.append(element("span.note.faint", "not reached"));
                } else if (unreached.barriers.includes(line)) {
                    row.append(element("span.note.faint", "barrier not reached"));
                }
                row.item = { file, line, text, instructions: [] };
                this.lineRows.set(`${file}:${line}`, row);
                rows.push(row);
            });
        });
        return rows;
    }

    makeInstructionRows() {
        const blockAt = new Map((report.blocks || []).map((index, block) => [index, block]));
        return [...instructions.values()].flatMap((instruction) => {
            const [cause] = instruction.causes || [];
            // Every instruction waits a little for something: only notable waits get a link in the row.
            const isNotable = cause && cause.cycles > report.profile.residentCycles / 200;
            const row = element("div.row", element("span.number", `#${instruction.index}`),
                codeCell(instruction.text),
                isNotable && this.instructionLink(`waits for ${causeName(instruction, cause)}`, cause.index));
            row.item = instruction;
            this.instructionRows.set(instruction.index, row);
            const lineRow = this.lineRowOf(instruction);
            if (lineRow) {
                lineRow.item.instructions.push(instruction);
            }
            const block = blockAt.get(instruction.index);
            return block > 0 ? [element("div.block-name", `block${block}:`), row] : [row];
        });
    }

    lineRowOf({ file, line }) {
        return this.lineRows.get(`${file}:${line}`);
    }

    instructionLink(label, index) {
        return link(label, "source", { instruction: index, exposed: Number(this.onlyExposed) });
    }

    // By reason, for a line or an instruction.
    cycles(item) {
        const each = (item.instructions || [item]).map((instruction) => cyclesOf(instruction, this.onlyExposed));
        return reasons.map((_, reason) => sumOf(each.map((cycles) => cycles[reason])));
    }

    drawBars() {
        const total = sumOf(this.cycles(report.profile));
        this.legend.replaceChildren(legend(this.cycles(report.profile)));
        for (const { rows } of [this.source, this.listing]) {
            const cycles = rows.map((row) => this.cycles(row.item));
            const longest = cycles.reduce((most, each) => Math.max(most, sumOf(each)), 1);
            rows.forEach((row, position) => {
                const share = sumOf(cycles[position]) / total;
                row.querySelectorAll(".bar, .share").forEach((old) => old.remove());
                if (share > 0) {
                    row.append(element("span.share", share >= 0.005 && percent(share)),
                        stallBar(cycles[position], longest));
                }
            });
        }
    }

    relate(related) {
        this.listing.box.querySelectorAll(".related").forEach((row) => row.classList.remove("related"));
        related.forEach(({ index }) => this.instructionRows.get(index).classList.add("related"));
    }

    note(place, list) {
        this.place = { ...place, exposed: Number(this.onlyExposed) };
        this.focused = list.box;
        notePlace("source", this.place);
    }

    chooseLine(line) {
        this.note({ file: line.file, line: line.line }, this.source);
        this.relate(line.instructions);
        const weight = (instruction) => (report.profile ? sumOf(this.cycles(instruction)) : 0);
        const [worst] = [...line.instructions].sort((first, second) => weight(second) - weight(first));
        this.listing.mark(null);
        this.describe(`Line ${line.line} became ${counted(line.instructions.length, "instruction")}`, line, worst);
        if (worst) {
            this.listing.reveal(this.instructionRows.get(worst.index));
        }
    }

    chooseInstruction(instruction) {
        const lineRow = this.lineRowOf(instruction);
        this.note({ instruction: instruction.index }, this.listing);
        this.source.mark(lineRow);
        this.relate([]);
        const runs = report.profile ? `, executed ${counted(instruction.executed, "time")}` : "";
        this.describe(`Instruction #${instruction.index}, from line ${instruction.line}${runs}`, instruction, instruction);
    }

    describe(title, item, waiting) {
        const parts = [element("h3", title, ": ", element("code", item.text.trim())),
            item.note ? element("p.faint", item.note) : ""];
        if (report.profile && waiting) {
            const isWorthLink = ({ index, cycles }) => instructions.has(index) && cycles >= waiting.causes[0].cycles / 10;
            const causes = waiting.causes.filter(isWorthLink).map(({ index, reason }, position) => [
                position > 0 ? ", " : " ",
                this.instructionLink(`${causeName(waiting, { index, reason })} on line ${instructions.get(index).line}`, index),
                ` (${reasons[reason].name})`]);
            const indices = (item.instructions || [item]).map(({ index }) => index);
            const access = report.accesses && report.accesses.items.find(({ index }) => indices.includes(index));
            parts.push(breakdown(this.cycles(item), sumOf(this.cycles(report.profile)), this.onlyExposed),
                element("p", causes.length > 0 && [`#${waiting.index} waits for`, causes, ". "],
                    access && link("See where its lanes go", "accesses", { instruction: access.index })));
        }
        this.detail.replaceChildren(element("div", parts));
    }

    show(place) {
        const { instruction, exposed = Number(this.onlyExposed) } = place;
        if (report.profile && this.onlyExposed !== (exposed === 1)) {
            this.onlyExposed = exposed === 1;
            this.mode.selectedIndex = Number(this.onlyExposed);
            this.drawBars();
        }
        const lineRow = this.lineRowOf(place) || this.lineRowOf(this.start);
        this.focused = this.source.box;
        if (this.instructionRows.has(instruction)) {
            this.listing.choose(this.instructionRows.get(instruction));
        } else if (lineRow) {
            this.source.choose(lineRow);
        }
    }
}

function buildSource(panel) {
    return new SourceView(panel);
}
