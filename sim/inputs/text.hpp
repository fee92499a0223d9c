#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace stagesim::sim::inputs {

/// Throws an Error that says why, if the path is not a file that can be read.
std::ifstream open_file(const std::filesystem::path& path);

/// The whole file, without a byte-order mark.
std::string read_text(const std::filesystem::path& path);

/// The path's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

std::string_view trim(std::string_view text);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// A user's word in quotes for a message, cut short if it is long.
std::string in_quotes(std::string_view word);

/// Parses a whole number that is not negative. Throws an Error for anything else.
std::uint64_t parse_count(std::string_view text);

} // namespace stagesim::sim::inputs
