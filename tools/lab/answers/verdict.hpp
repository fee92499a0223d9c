#pragma once

#include <string>
#include <vector>

namespace stagesim::tools::answers {

struct Criterion {
    /// "output", "no errors", "hidden inputs", or the name of a count.
    std::string name;
    bool is_met = false;
    double marks = 0;
    double most = 0;
    /// A sentence or two.
    std::string reason;
    /// Printable lines that quote the source.
    std::string detail;
};

/// What one answer to one lab earns. It holds nothing of a hidden input.
struct Verdict {
    std::string lab;
    /// Why the answer could not be run, in which case there are no criteria.
    std::string refusal;
    std::vector<Criterion> criteria;
    double most = 0;
    /// What the answer printed on the first visible input that it fails, or else on the first.
    std::string printed{};

    double marks() const;
    bool passes() const;
    /// Why marks were lost, in one line; empty if it passes.
    std::string first_reason() const;
};

std::string verdict_text(const Verdict& verdict, bool uses_colour);

} // namespace stagesim::tools::answers
