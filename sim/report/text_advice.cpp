#include "sim/report/text_sections.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>

namespace stagesim::sim::report {

void write_advice(Terminal& out, const Report& report) {
    for (const Advice& advice : report.advice) {
        const FindingLocation& place = advice.location;
        out.gap();
        out.write(fmt::format("{}: {} ", advice.gain ? "advice" : "hint", advice.kind), Ink::green)
            .end_with(place.line == 0 ? "" : "at " + place_text(place.file, place.line));
        out.write("  ").wrap(advice.message);
        if (place.line != 0) {
            quote_line(out, place.line, place.source);
        }
        if (advice.gain) {
            out.write("  ").wrap("Simulated, with the same output: " + gain_text(*advice.gain), Ink::strong);
        }
    }
}

} // namespace stagesim::sim::report
