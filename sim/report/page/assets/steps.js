// The debugger: steps through one work-group, forward and back, and leads from a value to the write that made it.
/* global report, element, button, link, goTo, notePlace, detailBox, grouped, onKeys, revealWithin, sourceFiles, codeCell */
/* global StepLog, placeOfEntry, laneTable, arrayTable, storyOf, flightList */
/* exported buildSteps */

// For each way of stepping, its keys back and forward, and whether it leads from one step to another.
const strides = [
    { name: "Line", keys: ["ArrowUp", "ArrowDown"], leads: (from, to) => to.wavefront === from.wavefront },
    { name: "Wavefront", keys: ["ArrowLeft", "ArrowRight"], leads: (from, to) => to.wavefront !== from.wavefront },
    { name: "Barrier", keys: ["PageUp", "PageDown"], leads: (from, to) => to.wavefront === from.wavefront && to.isBarrier },
];

class StepsView {
    constructor(panel, log) {
        this.log = log;
        this.caption = element("b.caption");
        this.slider = Object.assign(element("input"), { type: "range", min: 0, max: log.steps.length - 1 });
        this.slider.setAttribute("aria-label", "Step");
        this.slider.addEventListener("input", () => this.show({ step: this.slider.valueAsNumber }));
        this.flights = element("p.flights");
        this.detail = detailBox();
        this.makeSource();
        this.makeTables();
        panel.append(element("div.controls", this.makeButtons(), this.slider, this.caption), this.makeRemarks(),
            element("div.columns.steps",
                element("div", element("h2", `Work-group ${report.group}`), this.source),
                element("div", element("h2", "Lanes, after this line. Click a value to go to the write that made it"),
                    this.lanes, this.arrayHeading, this.arrayBox)),
            this.flights, this.detail);
        // A read leads on to the write at fault.
        const { marks } = log;
        const start = marks.find((mark) => (log.entryOf(mark) || { effect: {} }).effect.kind === "read") || marks.at(-1);
        this.start = start ? this.placeOfMark(start) : { step: log.firstWhole };
        this.show(this.start);
    }

    placeOfMark(mark) {
        const entry = this.log.entryOf(mark);
        return entry ? placeOfEntry(entry) : { step: mark.step };
    }

    makeRemarks() {
        const { finding, marks, firstWhole, truncated } = this.log;
        const markLink = (mark) => [" ", link(`See the ${mark.role} on line ${this.log.steps[mark.step].line}.`, "steps", this.placeOfMark(mark))];
        return element("p", finding && [element("b.alarm", `${finding.kind}:`), marks.map(markLink)],
            element("span.faint", firstWhole > 0 && ` Before step ${grouped(firstWhole + 1)}, only the steps whose values last are shown.`,
                truncated && " The work-group goes on after the last step."));
    }

    makeButtons() {
        this.buttons = [];
        return strides.map((stride) => {
            const pair = [-1, 1].map((direction) => {
                const made = button(direction < 0 ? "\u25c0" : "\u25b6", () => this.stride(stride, direction));
                made.setAttribute("aria-label", `${stride.name} ${direction < 0 ? "back" : "forward"}`);
                made.title = `${made.getAttribute("aria-label")} (${stride.keys[direction < 0 ? 0 : 1].replace("Arrow", "")})`;
                this.buttons.push({ made, stride, direction });
                return made;
            });
            return element("span.stride", pair[0], stride.name, pair[1]);
        });
    }

    makeSource() {
        this.lineRows = new Map();
        const rows = sourceFiles.flatMap(({ path, lines }) => lines.flatMap((text, position) => {
            if (text === "" && !lines[position - 1]) {
                return [];
            }
            const row = element("div.row", element("span.number", position + 1), codeCell(text));
            row.addEventListener("click", () => this.runTo(path, position + 1));
            this.lineRows.set(`${path}:${position + 1}`, row);
            return [row];
        }));
        this.source = element("div.scroller.rows.code", rows);
        this.source.tabIndex = 0;
        this.source.setAttribute("role", "application");
        this.source.setAttribute("aria-label", "Steps. Up and Down go by line, Left and Right by wavefront, Page Up and Page Down by barrier.");
        onKeys(this.source, Object.fromEntries([
            ...strides.flatMap((stride) => stride.keys.map((key, side) => [key, () => this.stride(stride, 2 * side - 1)])),
            ["Home", () => this.show({ step: 0 })], ["End", () => this.show({ step: this.log.steps.length - 1 })]]));
    }

    makeTables() {
        const own = this.log.arrays.filter(({ space, size }) => (space === "local" || space === "private") && size > 0);
        this.ownArrays = own;
        this.arrayChoice = element("select", own.map(({ name }) => element("option", name)));
        this.arrayChoice.addEventListener("change", () => this.show(this.place, own[this.arrayChoice.selectedIndex]));
        this.arrayOwner = element("span.faint");
        this.arrayHeading = element("label.array-heading", "Array ", this.arrayChoice, this.arrayOwner);
        this.arrayHeading.hidden = own.length === 0;
        [this.lanes, this.arrayBox] = ["Lanes", "Array"].map((name) => {
            const box = element(`div.scroller.${name.toLowerCase()}`);
            box.tabIndex = 0;
            box.setAttribute("role", "application");
            box.setAttribute("aria-label", `${name}. Arrow keys move, and Enter goes to the write that made the value.`);
            this.listenTo(box);
            return box;
        });
        this.arrayBox.hidden = own.length === 0;
    }

    listenTo(box) {
        const entryAt = ({ target }) => (target.closest("td") || {}).entry;
        box.addEventListener("click", (event) => entryAt(event) && this.follow(event.target.closest("td")));
        box.addEventListener("pointermove", (event) => this.describe(entryAt(event) || this.entry));
        box.addEventListener("pointerleave", () => this.describe(this.entry));
        onKeys(box, {
            ArrowLeft: () => this.move(box, 0, -1),
            ArrowRight: () => this.move(box, 0, 1),
            ArrowUp: () => this.move(box, -1, 0),
            ArrowDown: () => this.move(box, 1, 0),
            Enter: () => box.querySelector("[aria-selected]") && this.follow(box.querySelector("[aria-selected]")),
        });
    }

    // To the next cell in that direction that has a value.
    move(box, down, right) {
        const now = box.querySelector("[aria-selected]");
        let next = now ? undefined : box.querySelector("td.value");
        for (let distance = 1; now && !next; ++distance) {
            const row = box.firstChild.rows[now.parentNode.rowIndex + distance * down];
            const cell = row && row.cells[now.cellIndex + distance * right];
            next = cell ? cell.entry && cell : now;
        }
        if (next) {
            this.choose(next.entry);
        }
    }

    follow({ entry }) {
        this.choose(entry);
        const { write } = this.log.trace(entry);
        if (write && !entry.isOutside) {
            goTo("steps", placeOfEntry(write));
        }
    }

    // The chosen value may have been made in an earlier step than the one that is shown.
    choose(entry) {
        const { step, ...inStep } = entry ? placeOfEntry(entry) : { step: this.step.number };
        this.entry = entry;
        this.place = { step: this.step.number, ...inStep, ...(step === this.step.number ? {} : { made: step }) };
        for (const box of [this.lanes, this.arrayBox]) {
            box.querySelectorAll("[aria-selected]").forEach((cell) => cell.removeAttribute("aria-selected"));
            const shown = entry && [...box.querySelectorAll("td.value")].find((cell) => cell.entry === entry);
            if (shown) {
                shown.setAttribute("aria-selected", "true");
            }
            revealWithin(box, shown || box.querySelector("td.faulty, td.write, td.read"));
        }
        this.describe(entry);
        notePlace("steps", this.place);
    }

    describe(entry) {
        this.detail.replaceChildren(entry ? storyOf(this.log, entry)
            : element("p", "Step with the buttons, or click a line to run to it. Point at a value to see where it came from."));
    }

    stride({ leads }, direction) {
        const next = this.log.seek(this.step, direction, (step) => leads(this.step, step));
        if (next) {
            this.show({ step: next.number });
        }
    }

    runTo(path, line) {
        const isThere = (step) => step.path === path && step.line === line;
        const isOwn = (step) => isThere(step) && step.wavefront === this.step.wavefront;
        const [next] = [[1, isOwn], [-1, isOwn], [1, isThere], [-1, isThere]]
            .flatMap(([direction, test]) => this.log.seek(this.step, direction, test) || []);
        if (next) {
            this.show({ step: next.number });
        }
    }

    showArray(entry, wanted) {
        const touch = [entry, ...this.step.effects.map(({ entries }) => entries[0])]
            .find((each) => each && this.ownArrays.includes(each.effect.target) && (!wanted || each.effect.target === wanted));
        if (touch) {
            this.arrayChoice.selectedIndex = this.ownArrays.indexOf(touch.effect.target);
        }
        const array = this.ownArrays[this.arrayChoice.selectedIndex];
        const item = entry && entry.lane !== undefined ? entry.item : this.step.wavefront * this.log.width + this.step.lanes[0];
        if (array) {
            this.arrayOwner.textContent = `${array.space === "private" ? ` of work-item ${item}` : ""}: blank cells are not written yet`;
            this.arrayBox.replaceChildren(arrayTable(this.log, this.step, array, { item, cell: touch && touch.cell }));
        }
    }

    show(place, wantedArray) {
        const { log } = this;
        const { step: number, made = number, effect, entry: position } = log.steps[place.step] ? place : this.start;
        const step = log.steps[number];
        const chosenEffect = log.steps[made] && log.steps[made].effects[effect];
        const entry = chosenEffect && chosenEffect.entries[position];
        this.step = step;
        this.slider.value = number;
        this.caption.textContent = `Step ${grouped(number + 1)} of ${grouped(log.steps.length)}: wavefront ${step.wavefront}, ` +
            `line ${step.line}, ${step.lanes.length} of ${log.width} lanes`;
        for (const { made: each, stride, direction } of this.buttons) {
            // A disabled button would drop the focus.
            each.setAttribute("aria-disabled", !log.seek(step, direction, (other) => stride.leads(step, other)));
        }
        this.source.querySelectorAll("[aria-selected]").forEach((row) => row.removeAttribute("aria-selected"));
        const row = this.lineRows.get(`${step.path}:${step.line}`);
        if (row) {
            row.setAttribute("aria-selected", "true");
            revealWithin(this.source, row);
        }
        this.lanes.replaceChildren(laneTable(log, step));
        this.showArray(entry, wantedArray);
        this.flights.replaceChildren(element("span", flightList(log, step)));
        this.choose(entry);
        this.focused = [this.lanes, this.arrayBox].find((box) => box.querySelector("[aria-selected]")) || this.source;
    }
}

function buildSteps(panel) {
    if (report.steps && report.steps.steps.length > 0) {
        return new StepsView(panel, new StepLog(report.steps));
    }
    panel.append(element("p", report.hasSeveralLaunches ? "Choose a kernel above to step through it." : "No steps were recorded."));
    return null;
}
