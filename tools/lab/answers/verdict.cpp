#include "tools/lab/answers/verdict.hpp"

#include "sim/report/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::tools::answers {

double Verdict::marks() const {
    double sum = 0;
    for (const Criterion& criterion : criteria) {
        sum += criterion.marks;
    }
    return sum;
}

bool Verdict::passes() const {
    return refusal.empty() && std::ranges::all_of(criteria, &Criterion::is_met);
}

std::string Verdict::first_reason() const {
    const auto missed = std::ranges::find(criteria, false, &Criterion::is_met);
    if (missed != criteria.end()) {
        return missed->name + ": " + missed->reason;
    }
    const std::string line = refusal.substr(0, refusal.find('\n'));
    return line.substr(0, line.find_last_not_of(':') + 1);
}

std::string verdict_text(const Verdict& verdict, bool uses_colour) {
    const auto ink_of = [](bool is_met, double marks) {
        const sim::report::Ink missed = marks > 0 ? sim::report::Ink::yellow : sim::report::Ink::red;
        return is_met ? sim::report::Ink::green : missed;
    };
    sim::report::Terminal out(uses_colour);
    out.write(verdict.lab + ": ", sim::report::Ink::strong);
    out.wrap(fmt::format("{}, {:g} of {:g} marks", verdict.passes() ? "passed" : "not passed",
                         verdict.marks(), verdict.most),
             ink_of(verdict.passes(), 0));
    std::string details =
        verdict.refusal.empty() ? "" : "\n" + sim::report::printable(verdict.refusal) + "\n";
    for (const Criterion& criterion : verdict.criteria) {
        const std::string marks = criterion.most > 0
                                      ? fmt::format("{:g}/{:g}", criterion.marks, criterion.most)
                                      : std::string(criterion.is_met ? "met" : "unmet");
        out.write(fmt::format("  {:>5} {:<16}", marks, criterion.name),
                  ink_of(criterion.is_met, criterion.marks));
        out.wrap(criterion.reason);
        details += criterion.detail.empty() ? "" : "\n" + criterion.detail;
    }
    return out.text() + details;
}

} // namespace stagesim::tools::answers
