#include <stagesim/coverage.hpp>

namespace stagesim::sim::findings {
namespace {

template <class Test>
std::vector<unsigned> lines_where(const Coverage& coverage, const std::string& file, Test test) {
    std::vector<unsigned> numbers;
    if (const auto lines = coverage.files.find(file); lines != coverage.files.end()) {
        for (const auto& [number, line] : lines->second) {
            numbers.insert(numbers.end(), test(line) ? 1 : 0, number);
        }
    }
    return numbers;
}

} // namespace
} // namespace stagesim::sim::findings

void stagesim::Coverage::add(const Coverage& other) {
    touches_memory = touches_memory || other.touches_memory;
    for (const auto& [path, lines] : other.files) {
        std::map<unsigned, Line>& own = files[path];
        for (const auto& [number, line] : lines) {
            own[number].add(line);
        }
    }
}

std::vector<unsigned> stagesim::Coverage::unreached_lines(const std::string& file) const {
    return sim::findings::lines_where(*this, file, [](const Line& line) { return !line.is_reached; });
}

std::vector<unsigned> stagesim::Coverage::unreached_barriers(const std::string& file) const {
    return sim::findings::lines_where(
        *this, file, [](const Line& line) { return line.has_barrier && !line.is_barrier_reached; });
}
