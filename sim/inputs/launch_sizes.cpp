#include "sim/inputs/launch_sizes.hpp"

#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace stagesim::sim::inputs {
namespace {

std::vector<std::string_view> extent_parts(std::string_view text) {
    return split(text, text.find(',') == std::string_view::npos ? 'x' : ',');
}

/// "64" or "0,16". Dimensions that are left out are 0.
Extent parse_offset(std::string_view text) {
    std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() > 3) {
        throw Error(fmt::format("{} is not an offset: write one to three whole numbers, as in 64 or 0,16",
                                in_quotes(text)));
    }
    parts.resize(3, "0");
    return {parse_count(parts[0]), parse_count(parts[1]), parse_count(parts[2])};
}

unsigned dimensions_of(std::string_view text) {
    return extent_parts(text).size();
}

/// One of the two flags that can give the same size.
struct GivenSize {
    std::string_view name;
    std::string_view text;
};

GivenSize either(const GivenSize& opencl, const GivenSize& cuda) {
    if (!opencl.text.empty() && !cuda.text.empty()) {
        throw Error(fmt::format("{} and {} set the same thing: give only one", opencl.name, cuda.name));
    }
    return cuda.text.empty() ? opencl : cuda;
}

template <class Parse>
auto parse_flag(const GivenSize& flag, Parse parse) {
    try {
        return parse(flag.text);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", flag.name, error.what()));
    }
}

Extent items_of_grid(const Extent& grid, const Extent& block) {
    Extent items;
    if (__builtin_mul_overflow(grid.x, block.x, &items.x) ||
        __builtin_mul_overflow(grid.y, block.y, &items.y) ||
        __builtin_mul_overflow(grid.z, block.z, &items.z)) {
        throw Error("--grid times --block is more work-items than can be counted: use a smaller launch");
    }
    return items;
}

} // namespace

Extent parse_extent(std::string_view text) {
    std::vector<std::string_view> parts = extent_parts(text);
    const auto is_size = [](std::string_view part) {
        return part.find_first_not_of("0123456789") == std::string_view::npos &&
               part.find_first_not_of('0') != std::string_view::npos;
    };
    if (parts.size() > 3 || !std::ranges::all_of(parts, is_size)) {
        throw Error(
            fmt::format("{} is not a size: write one to three whole numbers above 0, as in 256 or 16,16",
                        in_quotes(text)));
    }
    parts.resize(3, "1");
    return {parse_count(parts[0]), parse_count(parts[1]), parse_count(parts[2])};
}

std::uint64_t parse_quantity(std::string_view text) {
    constexpr std::string_view units = "KMGT";
    constexpr unsigned bits_per_unit = 10;
    const std::size_t unit =
        text.size() > 1 ? units.find(static_cast<char>(std::toupper(text.back()))) : std::string_view::npos;
    if (unit == std::string_view::npos) {
        return parse_count(text);
    }
    std::uint64_t quantity = 0;
    const std::uint64_t factor = std::uint64_t{1} << (bits_per_unit * (unit + 1));
    if (__builtin_mul_overflow(parse_count(text.substr(0, text.size() - 1)), factor, &quantity)) {
        throw Error(fmt::format("{} is too large", in_quotes(text)));
    }
    return quantity;
}

Launch choose_launch(const LaunchSizes& sizes, const isa::Program& program,
                     const std::optional<Launch>& given) {
    const GivenSize outer = either({"--global", sizes.global}, {"--grid", sizes.grid});
    const GivenSize inner = either({"--local", sizes.local}, {"--block", sizes.block});
    if (!given && (outer.text.empty() || (inner.text.empty() && !program.required_group_size))) {
        const bool is_cuda = program.rules == isa::Rules::cuda;
        throw Error(fmt::format("{} needs a launch: give both sizes, as in {}", program.name,
                                is_cuda ? "--grid 16 --block 64" : "--global 1024 --local 64"));
    }
    Launch launch = given.value_or(Launch{.local = program.required_group_size.value_or(Extent{})});
    if (!inner.text.empty()) {
        launch.local = parse_flag(inner, parse_extent);
    }
    if (!outer.text.empty()) {
        const Extent size = parse_flag(outer, parse_extent);
        launch.global = sizes.grid.empty() ? size : items_of_grid(size, launch.local);
        launch.dimensions = std::max(dimensions_of(outer.text), dimensions_of(inner.text));
        launch.dimensions = inner.text.empty() ? 0 : launch.dimensions;
    }
    if (!sizes.offset.empty()) {
        launch.offset = parse_flag({"--offset", sizes.offset}, parse_offset);
    }
    if (!sizes.shared.empty()) {
        launch.dynamic_local_bytes = parse_flag({"--shared", sizes.shared}, parse_quantity);
    }
    if (!sizes.cluster.empty()) {
        launch.cluster = parse_flag({"--cluster", sizes.cluster}, parse_extent);
    }
    return launch;
}

} // namespace stagesim::sim::inputs
