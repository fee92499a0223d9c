#include "sim/findings/location.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace stagesim::sim::findings {

FindingLocation quote(const isa::Program& program, isa::LocationId place, std::string role) {
    const isa::Location where = place < program.locations.size() ? program.locations[place] : isa::Location{};
    return {where.file < program.files.size() ? program.files[where.file].path : "", where.line,
            std::move(role), std::string(isa::source_line(program, where)), isa::kernel_line(program, place)};
}

std::string line_name(const isa::Program& program, isa::LocationId place) {
    const isa::Location& where = program.locations[place];
    if (where.file == 0) {
        return fmt::format("line {}", where.line);
    }
    return fmt::format("line {} of {}", where.line,
                       std::filesystem::path(program.files[where.file].path).filename().string());
}

} // namespace stagesim::sim::findings
