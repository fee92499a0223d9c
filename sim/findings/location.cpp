#include "sim/findings/location.hpp"

namespace stagesim::sim::findings {

FindingLocation quote(const isa::Program& program, isa::LocationId place, std::string role) {
    const isa::Location where = place < program.locations.size() ? program.locations[place] : isa::Location{};
    return {where.file < program.files.size() ? program.files[where.file].path : "", where.line,
            std::move(role), std::string(isa::source_line(program, where))};
}

} // namespace stagesim::sim::findings
