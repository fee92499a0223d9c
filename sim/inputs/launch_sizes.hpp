#pragma once

#include "isa/program/program.hpp"

#include <stagesim/verification.hpp>

#include <array>

// The sizes of a launch as text. Each parser throws an Error that shows the right form.
namespace stagesim::sim::inputs {

struct SizeFlag {
    std::string_view name;
    std::string LaunchSizes::* text = nullptr;
};

inline constexpr auto size_flags = std::to_array<SizeFlag>({
    {"--global", &LaunchSizes::global},
    {"--local", &LaunchSizes::local},
    {"--offset", &LaunchSizes::offset},
    {"--grid", &LaunchSizes::grid},
    {"--block", &LaunchSizes::block},
    {"--shared", &LaunchSizes::shared},
    {"--cluster", &LaunchSizes::cluster},
});

/// "64", "16,16" or "16x16x4"
Extent parse_extent(std::string_view text);
/// "4096", or "4K", "16M", "2G" in powers of 1024.
std::uint64_t parse_quantity(std::string_view text);

/// The sizes, over those of a launch that is given already.
Launch choose_launch(const LaunchSizes& sizes, const isa::Program& program,
                     const std::optional<Launch>& given);

} // namespace stagesim::sim::inputs
