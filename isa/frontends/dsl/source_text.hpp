#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// C++ does not tell a library what its objects are called, so the recorder reads the names off the source. It
// looks at one line at a time, and a name that it misses changes only how a listing reads.
namespace stagesim::dsl::detail {

using Tokens = std::vector<std::string_view>;

bool is_word_character(char character);

/// Words and single punctuation marks, without comments and strings.
Tokens tokens_of(std::string_view line);

/// A file's text without its byte-order mark; empty if it cannot be read.
std::string read_source(const std::string& path);

std::vector<std::string> lines_of(const std::string& text);

/// "in" and "n", from "Global<vec<int, 2>> in, Value<int> n". A parameter with no name gives an empty one.
std::vector<std::string> parameter_names(std::string_view declarations);

/// "low" and "high", from "Var<int> low = 0, high = n;". Nothing for a line that is no declaration.
std::vector<std::string> declared_names(std::string_view line);

bool mentions(std::string_view line, std::string_view word);

/// Whether the block of the If on the first line has a C++ `continue` that belongs to no loop inside it.
bool has_stray_continue(std::span<const std::string> lines);

} // namespace stagesim::dsl::detail
