#pragma once

#include "isa/frontends/ptx/file/file_syntax.hpp"
#include "isa/program/builder.hpp"

#include <filesystem>

namespace stagesim::isa::ptx {

/// The whole text of a file; nothing if it cannot be read, or is too large.
std::optional<std::string> text_of_file(const std::filesystem::path& path);

/// Turns `.loc` directives into locations. Where no source file is at hand, a location is a line of the PTX.
class SourceMap {
public:
    SourceMap(Builder& builder, const File& file);

    /// Nothing if neither the line's file nor that of any call around it is at hand. `call` is the call of
    /// the function that holds the directive.
    std::optional<LocationId> locate(const SourceLine& directive, std::optional<LocationId> call);
    LocationId locate_in_ptx(std::uint32_t line, std::optional<LocationId> call);

private:
    /// The source's position in Program::files.
    std::optional<std::uint32_t> file_at_hand(std::uint64_t number);
    std::optional<LocationId> inlining_call(const SourceLine& directive, std::optional<LocationId> call);

    Builder& builder_;
    const File& file_;
    std::map<std::uint64_t, std::optional<std::uint32_t>> positions_of_files_;
    /// What each position last stood for, since `inlined_at` names a call only by its position.
    std::map<SourcePosition, std::optional<LocationId>> last_locations_;
};

} // namespace stagesim::isa::ptx
