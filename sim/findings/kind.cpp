#include "sim/findings/kind.hpp"

#include <algorithm>

namespace stagesim::sim::findings {

Kind kind_of(const Finding& finding) {
    const auto* const row = std::ranges::find(kind_table, finding.kind, &KindInfo::name);
    return row == kind_table.end() ? Kind::unknown : static_cast<Kind>(row - kind_table.begin());
}

} // namespace stagesim::sim::findings
