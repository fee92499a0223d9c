#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// The recorder learns the line and the function of each operation, but not who called that function. The
// source text says where a kernel's body ends, and which of its lines names a helper.
namespace stagesim::dsl::detail {

/// Lines of a file, counted from 1, with both ends included.
struct LineRange {
    std::uint32_t first = 1;
    std::uint32_t last = 0;

    bool contains(std::uint32_t line) const { return line >= first && line <= last; }
};

/// The kernel that is defined at this line, up to its closing brace; empty if the statement has no braces.
LineRange body_at(std::span<const std::string> lines, std::uint32_t first);

/// "sum" from a compiler's "void {anonymous}::sum(Pointer<int>)".
std::string_view plain_name(std::string_view signature);

/// The only line of the body that has the word; 0 if there are none or several.
std::uint32_t only_mention(std::span<const std::string> lines, LineRange body, std::string_view word);

/// How many lines have the word outside `body` and outside every STAGESIM_KERNEL.
std::size_t mentions_in_helpers(std::span<const std::string> lines, LineRange body, std::string_view word);

} // namespace stagesim::dsl::detail
